"""One change that many tests or cases show is told once."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from errdiff.messages.changes import Change
from errdiff.model.result import Diagnostic


def folded(changes: Iterable[Change]) -> list[Change]:
    """The one with the most against it stands for the others, which its `also` holds."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        groups.setdefault(_what_changed(change), []).append(change)
    entries = []
    for group in groups.values():
        first, *others = sorted(group, key=lambda change: change.rank)
        also = (each for other in others for each in unfolded(other))
        entries.append(replace(first, also=(*first.also, *also)))
    return entries


def unfolded(change: Change) -> list[Change]:
    return [replace(change, also=()), *change.also]


def _what_changed(change: Change) -> object:
    kind = change.verdict, change.kind, change.script, change.env
    if change.kind == "traceback":
        return kind
    if change.needs_review and change.raised_at:  # a person reads each statement once
        return change.verdict, change.script, change.env, change.raised_at
    # Each test passes its own values, so the same statement seldom gives the same text.
    by_place = change.was_raised_at, change.raised_at, change.before.type, change.after.type
    if change.was_raised_at and (change.raised_at or change.after.outcome == "passes"):
        return kind, by_place
    if not (change.was_raised_at or change.raised_at):
        return kind, by_place, change.before.text, change.after.text
    return kind, by_place, _without_numbers(change.before), _without_numbers(change.after)


def _without_numbers(diagnostic: Diagnostic) -> str:
    return re.sub(r"\d+", "0", diagnostic.text)
