"""From each side's advantages to a grade."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from errdiff.messages.grading.evidence import Advantage, Weight
from errdiff.model.finding import Finding, finding

Grade = Literal["better", "worse", "mixed", "neutral"]
Effect = Literal["gain", "loss", "none"]  # for the new side

_FOR_A_PERSON = (
    *("rewritten", "trade-off", "contradiction"),
    *("intended", "new-test", "other-class", "newly-told", "no-longer-told"),
)
# Counts of what is mentioned, which say little once the subject has changed.
_COUNTED = ("facts",)
# A message on another subject may be well written, and still be about the wrong thing.
_PROSE = ("cause", "remedy", "choices", "expectation", "received", "facts", "explanation")
_ABOUT_THE_MISTAKE = ("cause", "remedy", "choices", "expectation", "names", "echo")


class Reason(Struct, frozen=True):
    finding: Finding
    effect: Effect
    decisive: bool = True


class Grading(Struct, frozen=True):
    grade: Grade
    reasons: tuple[Reason, ...]  # the decisive ones first

    @property
    def needs_review(self) -> bool:
        return needs_review(self.reasons)


def needs_review(reasons: Iterable[Reason]) -> bool:
    """Whether the grade is `neutral` only because the rules can't tell."""
    return any(reason.finding.rule in _FOR_A_PERSON for reason in reasons)


def undecided(why: Finding, *others: Reason) -> Grading:
    return Grading("neutral", (Reason(why, "none"), *others))


def weigh(
    gains: list[Advantage],
    losses: list[Advantage],
    rewritten: bool = False,
    terse: tuple[bool, bool] = (False, False),
) -> Grading:
    """`terse` tells of the old and the new message whether it is too short to have a subject."""
    if any(advantage.weight == Weight.GRAVE for advantage in [*gains, *losses]):
        return _by_grave_evidence(gains, losses)
    gained, lost = _score(gains, losses, rewritten), _score(losses, gains, rewritten)
    if _outweighs(gained, lost) and (not rewritten or terse[0] or _is_firm(gains)):
        return Grading("better", (*_reasons(gains, "gain"), *_asides(losses, "loss")))
    if _outweighs(lost, gained) and (not rewritten or terse[1] or _is_firm(losses)):
        return Grading("worse", (*_reasons(losses, "loss"), *_asides(gains, "gain")))
    why = "trade-off" if min(gained, lost) >= Weight.PLAIN else "details"
    asides = (*_asides(losses, "loss"), *_asides(gains, "gain"))
    return undecided(finding("rewritten" if rewritten else why), *asides)


def _by_grave_evidence(gains: list[Advantage], losses: list[Advantage]) -> Grading:
    def of(weight: Weight, advantages: list[Advantage]) -> list[Advantage]:
        return [advantage for advantage in advantages if advantage.weight == weight]

    gained, lost = of(Weight.GRAVE, gains), of(Weight.GRAVE, losses)
    reasons = (
        *_reasons(lost, "loss"),
        *_reasons(gained, "gain"),
        *_asides(of(Weight.PLAIN, losses), "loss"),
        *_asides(of(Weight.PLAIN, gains), "gain"),
    )
    return Grading("mixed" if gained and lost else "better" if gained else "worse", reasons)


def _score(ours: list[Advantage], theirs: list[Advantage], rewritten: bool) -> int:
    """A message about the mistake beats one with more facts about a symptom."""
    is_outclassed = rewritten and any(
        a.weight == Weight.PLAIN and a.finding.rule in _ABOUT_THE_MISTAKE for a in theirs
    )
    return sum(a.weight for a in ours if not (is_outclassed and a.finding.rule in _COUNTED))


def _is_firm(advantages: list[Advantage]) -> bool:
    """Whether something in the traceback or the script bears the words out."""
    return any(advantage.finding.rule not in _PROSE for advantage in advantages)


def _outweighs(score: int, other: int) -> bool:
    return score >= Weight.PLAIN and score - other >= Weight.PLAIN - Weight.SLIGHT


def _reasons(advantages: list[Advantage], effect: Effect) -> list[Reason]:
    ranked = sorted(advantages, key=lambda advantage: -advantage.weight)
    return [Reason(a.finding, effect, a.weight == ranked[0].weight) for a in ranked]


def _asides(advantages: list[Advantage], effect: Effect) -> list[Reason]:
    return [Reason(advantage.finding, effect, decisive=False) for advantage in advantages]
