"""What changed between two results."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from errdiff.messages.grading import Grade, Reason, grade, length, needs_review
from errdiff.messages.grading.origin import site_of
from errdiff.messages.normalize import up_to_date
from errdiff.messages.raising_line import RaisingLine
from errdiff.model.facts import CaseFacts
from errdiff.model.result import Diagnostic, Result, Role

Kind = Literal["outcome", "type", "message", "place", "traceback", "defect"]
Labels = tuple[str, str]
TestChange = Literal["added", "edited", "deleted"]

WORST_FIRST: tuple[Grade, ...] = ("worse", "mixed", "better", "neutral")


class Change(Struct, frozen=True, kw_only=True):
    case: str
    script: Role = "broken"
    env: str | None = None  # where both sides ran in an environment of one name
    back_end: str | None = None  # where the library has a choice
    old: str
    new: str
    grade: Grade
    reasons: tuple[Reason, ...]
    before: Diagnostic
    after: Diagnostic
    cell: str | None = None  # of a notebook
    was_raised_at: RaisingLine | None = None
    raised_at: RaisingLine | None = None
    test_change: TestChange | None = None  # what the new side did to the test that shows it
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
        return "place" if self.before != self.after else "traceback"

    @property
    def back_ends(self) -> list[str]:
        """All those on which it was seen."""
        return list(dict.fromkeys(each.back_end for each in (self, *self.also) if each.back_end))

    @property
    def rank(self) -> tuple[int, int]:
        """Sorts the worst grade first, and within it the change with the most against it."""
        deciding = sum(reason.decisive for reason in self.reasons)
        return WORST_FIRST.index(self.grade), -deciding

    @property
    def is_regression(self) -> bool:
        return self.grade in ("worse", "mixed")

    @property
    def needs_review(self) -> bool:
        return needs_review(self.reasons)


def worst_first(changes: Iterable[Change]) -> list[Change]:
    """What needs a person's eye follows the regressions."""

    def order(change: Change) -> tuple[bool, bool, int, int]:
        by_grade = WORST_FIRST.index(change.grade), get_args(Kind).index(change.kind)
        return not change.is_regression, not change.needs_review, *by_grade

    return sorted(changes, key=order)


def differ(old: Result, new: Result) -> bool:
    reading = min(old.reading, new.reading)
    is_reworded = up_to_date(old.read_by(reading)) != up_to_date(new.read_by(reading))
    return is_reworded or length.differs_much(old.frames, new.frames)


def change_between(old: Result, new: Result, case: CaseFacts, labels: Labels) -> Change | None:
    """None if the user is told the same, or if either script wasn't run."""
    if not (old.outcome and new.outcome and differ(old, new)):
        return None
    reading = min(old.reading, new.reading)
    before, after = up_to_date(old.read_by(reading)), up_to_date(new.read_by(reading))
    grading = grade(
        before,
        after,
        case,
        role=new.script,
        old_accepted=old.accepted,
        new_accepted=new.accepted,
        frames=(old.frames, new.frames),
        sites=(site_of(old), site_of(new)),
    )
    return Change(
        case=new.case,
        script=new.script,
        env=new.env if new.env == old.env else None,
        old=labels[0],
        new=labels[1],
        grade=grading.grade,
        reasons=grading.reasons,
        before=before,
        after=after,
        cell=new.cell or old.cell,
    )
