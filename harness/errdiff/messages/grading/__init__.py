"""Whether a diagnostic got better or worse, and why. The rules are in docs/grading.md."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from errdiff.corpus.script import Script
from errdiff.messages.grading import blemishes, endings, facts, length, location
from errdiff.messages.grading.evidence import Advantage, Contender, to_the_point
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Diagnostic, Role
from errdiff.support import patterns

Grade = Literal["better", "worse", "mixed", "neutral"]


class Reason(Struct, frozen=True):
    finding: Finding
    effect: Literal["gain", "loss", "none"]  # for the new side
    decisive: bool = True


class Grading(Struct, frozen=True):
    grade: Grade
    reasons: tuple[Reason, ...]  # the decisive ones first


def grade(
    old: Diagnostic,
    new: Diagnostic,
    case: CaseFacts,
    *,
    role: Role = "broken",
    old_accepted: bool = False,
    new_accepted: bool = False,
    frames: tuple[int | None, int | None] = (None, None),
) -> Grading:
    if (old.outcome == "passes") != (new.outcome == "passes"):
        fails_now = old.outcome == "passes"
        if role == "fixed":
            passing = [Advantage(finding("control-passes"))]
            return _weigh(gains=[], losses=passing) if fails_now else _weigh(passing, losses=[])
        if case.lone and not _marks_a_mistake(case):
            # Nothing says whether this script should fail, so neither direction may slip by.
            rule = "unmarked-passes" if fails_now else "unmarked-fails"
            return _weigh(gains=[], losses=[Advantage(finding(rule))])

    before = Contender(to_the_point(old, new, case), old_accepted, frames[0])
    after = Contender(to_the_point(new, old, case), new_accepted, frames[1])
    if role == "fixed":  # the clues and the code are those of broken.py
        case = CaseFacts(id=case.id)
    gains, losses = list(_advantages(after, before, case)), list(_advantages(before, after, case))
    if role == "fixed" and new.outcome == "passes":  # correct code deserves no warning
        gains, losses = [], []
    if not gains and not losses:
        why = _why_neutral(Contender(old, old_accepted), Contender(new, new_accepted))
        return Grading("neutral", (Reason(why, "none"),))
    return _weigh(gains, losses)


def _advantages(side: Contender, other: Contender, case: CaseFacts) -> Iterator[Advantage]:
    ours, theirs = side.diagnostic, other.diagnostic
    yield from endings.advantages(side, other)
    if side.accepted or other.accepted:  # there is nothing to tell about code that is right
        return
    their_clues = patterns.clues_in(case.clues, theirs.text)
    for clue in patterns.clues_in(case.clues, ours.text):
        if clue not in their_clues:
            yield Advantage(finding("clue", clue=clue))
    if ours.outcome != theirs.outcome:
        return
    # A flaw in a deliberate error is slight beside an accident.
    alike = endings.is_accident(ours) == endings.is_accident(theirs)
    for advantage in blemishes.advantages(ours, theirs, case.code):
        yield replace(advantage, weighty=alike)
    script = Script(case.id, case.code)
    yield from facts.advantages(ours, theirs, script)
    yield from location.advantages(ours, theirs, script)
    yield from length.advantages(side, other)


def _weigh(gains: list[Advantage], losses: list[Advantage]) -> Grading:
    weighty = any(advantage.weighty for advantage in [*gains, *losses])
    reasons = [Reason(loss.finding, "loss", loss.weighty == weighty) for loss in losses]
    reasons += [Reason(gain.finding, "gain", gain.weighty == weighty) for gain in gains]
    reasons.sort(key=lambda reason: not reason.decisive)
    effects = {reason.effect for reason in reasons if reason.decisive}
    verdict: Grade = "mixed" if len(effects) > 1 else "worse" if "loss" in effects else "better"
    return Grading(verdict, tuple(reasons))


def _marks_a_mistake(case: CaseFacts) -> bool:
    script = Script(case.id, case.code)
    return bool(script.mistakes or script.marker_names)


def _why_neutral(before: Contender, after: Contender) -> Finding:
    old, new = before.diagnostic, after.diagnostic
    if old == new:
        return finding("same")
    if before.accepted != after.accepted and old.outcome != new.outcome:
        return finding("now-accepted" if after.accepted else "no-longer-accepted")
    if old.outcome != new.outcome:
        return finding("other-outcome", outcome=new.outcome)
    if old.type != new.type:
        return finding("other-type", old=old.type, new=new.type)
    if (old.message, old.chain) == (new.message, new.chain) and old.output != new.output:
        return finding("other-remarks")
    return finding("other-statement" if old.text == new.text else "reworded")
