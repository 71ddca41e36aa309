"""A change's reasons, as sentences."""

from errdiff.messages.changes import Change
from errdiff.messages.grading.proofs import NewDefect
from errdiff.messages.grading.reasons import Reason, Verdict
from errdiff.render.defects import explanation


def verdict_words(verdict: Verdict) -> str:
    return "to review" if verdict == "review" else verdict


def reasons_of(change: Change) -> tuple[str, ...]:
    return tuple(map(_worded, change.reasons))


def main_reason(change: Change) -> str:
    return reasons_of(change)[0]


def _worded(reason: Reason) -> str:
    detail = f": {explanation(reason.defect)}" if isinstance(reason, NewDefect) else ""
    return reason.explain() + detail
