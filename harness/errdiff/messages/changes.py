"""What changed between two results."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from errdiff.corpus.script import Script
from errdiff.messages.grading import reasons_for
from errdiff.messages.grading.edits import Edits
from errdiff.messages.grading.notices import differs_much
from errdiff.messages.grading.proofs import Known
from errdiff.messages.grading.reasons import Grade, Notice, Proof, Reason, Verdict, verdict_of
from errdiff.messages.grading.sides import Side
from errdiff.messages.normalize import up_to_date
from errdiff.messages.raising_line import RaisingLine
from errdiff.model.facts import CaseFacts
from errdiff.model.result import Diagnostic, Result, Role

Kind = Literal["outcome", "type", "message", "place", "traceback", "defect"]
Labels = tuple[str, str]
TestChange = Literal["added", "edited", "deleted"]
Concern = Literal["side effect", "loss", "other"]  # of what is to review, the most pressing first

WORST_FIRST: tuple[Verdict, ...] = get_args(Verdict)


class Change(Struct, frozen=True, kw_only=True):
    case: str
    script: Role = "broken"
    env: str | None = None  # where both sides ran in an environment of one name
    back_end: str | None = None  # where the library has a choice
    old: str
    new: str
    reasons: tuple[Reason, ...]
    before: Diagnostic
    after: Diagnostic
    cell: str | None = None  # of a notebook
    was_raised_at: RaisingLine | None = None
    raised_at: RaisingLine | None = None
    test_change: TestChange | None = None  # what the new side did to the test that shows it
    has_other_bases: bool = False
    is_side_effect: bool = False  # the source was read, and shows no edit of this message
    functions: tuple[str, ...] = ()  # the library's, that led to the message
    also: tuple["Change", ...] = ()  # the same change, as others saw it

    @property
    def kind(self) -> Kind:
        """The gravest thing that differs."""
        if self.after.outcome is None:  # it was read from source, and not run
            return "defect"
        if self.before.outcome != self.after.outcome:
            return "outcome"
        if self.before.type != self.after.type:
            return "type"
        if self.before.text != self.after.text:
            return "message"
        if self.before != self.after:
            return "place"
        return "type" if self.has_other_bases else "traceback"

    @property
    def back_ends(self) -> list[str]:
        """All those on which it was seen."""
        return list(dict.fromkeys(each.back_end for each in (self, *self.also) if each.back_end))

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.reasons)

    @property
    def grade(self) -> Grade:
        verdict = self.verdict
        return "neutral" if verdict == "review" or verdict == "harmless" else verdict

    @property
    def is_regression(self) -> bool:
        return self.verdict in ("worse", "mixed")

    @property
    def needs_review(self) -> bool:
        return self.verdict == "review"

    @property
    def concern(self) -> Concern | None:
        if not self.needs_review:
            return None
        is_loss = any(isinstance(reason, Notice) and reason.is_loss for reason in self.reasons)
        return "side effect" if self.is_side_effect else "loss" if is_loss else "other"

    @property
    def rank(self) -> tuple[int, int, int]:
        """Sorts the worst first, and among those the change with the most against it."""
        concern = get_args(Concern).index(self.concern) if self.concern else 0
        proofs = sum(isinstance(reason, Proof) for reason in self.reasons)
        return WORST_FIRST.index(self.verdict), concern, -proofs


def worst_first(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (*change.rank[:2], get_args(Kind).index(change.kind)))


def differ(old: Result, new: Result) -> bool:
    reading = min(old.reading, new.reading)
    is_reworded = up_to_date(old.read_by(reading)) != up_to_date(new.read_by(reading))
    return is_reworded or differs_much(old.frames, new.frames) or _have_other_bases(old, new)


def known_of(case: CaseFacts, role: Role, edits: Edits | None = None) -> Known:
    if role == "fixed":  # the clues and the code are those of broken.py
        return Known(CaseFacts(id=case.id), is_mistake=False, is_control=True, edits=edits)
    script = Script(case.id, case.code)
    is_mistake = not case.lone or bool(script.mistakes or script.marker_names)
    return Known(case, is_mistake=is_mistake, edits=edits)


def change_between(
    old: Result, new: Result, case: CaseFacts | Known, labels: Labels
) -> Change | None:
    """None if the user is told the same, or if either script wasn't run."""
    if not (old.outcome and new.outcome and differ(old, new)):
        return None
    known = case if isinstance(case, Known) else known_of(case, new.script)
    reading = min(old.reading, new.reading)
    before, after = up_to_date(old.read_by(reading)), up_to_date(new.read_by(reading))
    sides = Side(before, old), Side(after, new)
    return Change(
        case=new.case,
        script=new.script,
        env=new.env if new.env == old.env else None,
        old=labels[0],
        new=labels[1],
        reasons=reasons_for(*sides, known),
        before=before,
        after=after,
        cell=new.cell or old.cell,
        has_other_bases=_have_other_bases(old, new),
        is_side_effect=bool(
            known.edits and not known.edits.explain(*(side.text for side in sides))
        ),
    )


def _have_other_bases(old: Result, new: Result) -> bool:
    """Whether an exception that the user sees has lost one. A base that is gained shows nowhere."""
    before, after = (result.raw.exceptions if result.raw else () for result in (old, new))
    return any(
        was.type == now.type and now.bases and not was.hidden and {*was.bases} - {*now.bases}
        for was, now in zip(before, after, strict=False)
    )
