"""A comparison, as text, Markdown and JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from errdiff.libraries import BY_DISTRIBUTION
from errdiff.libraries.names import main_name
from errdiff.messages.changes import Change, worst_first
from errdiff.messages.comparison import Comparison, Moved, Unchanged
from errdiff.messages.coverage import SourceCoverage
from errdiff.messages.folding import folded
from errdiff.messages.gaps import Gap
from errdiff.model.finding import finding
from errdiff.render import markdown, statements
from errdiff.render.changes import (
    change_json,
    change_markdown,
    change_text,
    changes_json,
    on_back_ends,
    subject,
)
from errdiff.render.findings import ending_of, worded
from errdiff.render.gaps import gap_lines, reason_of
from errdiff.render.headline import GAPS, headline
from errdiff.render.reasons import verdict_words
from errdiff.render.text import printable
from errdiff.support.plural import plural

COMMENT_LIMIT = 60_000  # GitHub refuses a comment of more than 65,536 characters

_LISTED = 20
_FEW_MOVED = 8

_CONCERNS = {
    "side effect": "side effects, where no edit of the message was found",
    "loss": "something is lost",
    "other": "other changes",
}
_KINDS = {
    "outcome": "another outcome",
    "type": "another exception",
    "message": "another message",
    "place": "another statement",
    "defect": "a new defect in a message",
    "traceback": "another length of traceback",
}


def render_comparison(comparison: Comparison, form: str) -> str:
    """`form` is the value of `--format`."""
    forms = {"text": comparison_text, "markdown": comparison_markdown, "json": comparison_json}
    return forms[form](comparison)


def comparison_json(comparison: Comparison) -> str:
    plain = ("old", "new", "unchanged", "cases", "lone", "incomplete", "moved", "back_ends")
    rest: dict[str, Any] = {key: getattr(comparison, key) for key in plain}
    rest |= {"gaps": _gaps_json(comparison.gaps), "notes": _notes(comparison)}
    rest["accepted"] = list(map(change_json, comparison.accepted))
    if tests := comparison.tests:
        rest["tests"] = vars(tests) | {"not_run": _gaps_json(tests.not_run)}
    if source := comparison.source:
        rest["reach"] = {"raises": source.raises, "reached": source.reached}
        rest |= {"raises": statements.statements_json(source.changes), "unread": source.unread}
    return changes_json(comparison.changes, headline=headline(comparison), **rest)


def comparison_text(comparison: Comparison) -> str:
    blocks = [printable(f"{comparison.old} -> {comparison.new}: {headline(comparison)}")]
    blocks += map(printable, _notes(comparison))
    for heading, changes in _groups(comparison):
        blocks += [f"== {heading} ==", *map(change_text, changes[:_LISTED]), *_rest(changes)]
    if comparison.source:
        blocks.append(statements.statements_text(comparison.source.changes))
    for heading, lines in _lists(comparison):
        blocks += [f"== {heading} ==", printable("\n".join(lines))]
    return "\n\n".join(filter(None, blocks))


def comparison_markdown(comparison: Comparison) -> str:
    """A pull-request comment: what got worse or is to review is open, and the rest is folded."""
    sides = f"{markdown.code(comparison.old)} → {markdown.code(comparison.new)}"
    blocks = [f"### Error messages: {markdown.inline(headline(comparison))}"]
    blocks.append(" ".join([f"{sides}.", *map(markdown.inline, _notes(comparison))]))
    source = comparison.source
    closing = [statements.statements_markdown(source.changes)] if source else []
    closing += [
        markdown.folded(heading, "\n".join(f"- {markdown.inline(line[:400])}" for line in lines))
        for heading, lines in _lists(comparison)
    ]
    room, left_out = COMMENT_LIMIT - sum(map(len, [*blocks, *closing])), 0
    for heading, changes in _groups(comparison):
        shown = []
        for block in map(change_markdown, changes):
            if len(block) > room:
                left_out += 1
            else:
                shown.append(block)
                room -= len(block) + 2
        body = "\n\n".join(shown)
        if shown and (changes[0].is_regression or changes[0].needs_review):
            blocks += [f"#### {heading}", body]
        elif shown:
            blocks.append(markdown.folded(heading, body))
    if left_out:
        blocks.append(f"No room for {plural(left_out, 'more change')}; `--format json` has all.")
    return "\n\n".join(filter(None, [*blocks, *closing]))


def _groups(comparison: Comparison) -> Iterator[tuple[str, list[Change]]]:
    for heading, group in groupby(worst_first(folded(comparison.changes)), _heading):
        entries = list(group)
        yield f"{heading} ({len(entries)})", entries


def _heading(change: Change) -> str:
    what = _CONCERNS[change.concern] if change.concern else _KINDS[change.kind]
    return f"{verdict_words(change.verdict).capitalize()}: {what}"


def _rest(changes: Sequence[Change]) -> list[str]:
    more = len(changes) - _LISTED
    return [f"And {more} more; `--format json` has all."] if more > 0 else []


def _lists(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    labels = comparison.old, comparison.new
    for why, words in GAPS.items():
        if gaps := [gap for gap in comparison.gaps if gap.why == why]:
            yield f"{words.capitalize()} ({len(gaps)})", _cut(gap_lines(gaps, labels))
    if comparison.tests and (gaps := comparison.tests.not_run):
        yield f"Tests not run ({len(gaps)})", _cut(gap_lines(gaps, labels))
    if comparison.tests and (gone := comparison.tests.gone):
        yield f"Tests removed with what they tested ({len(gone)})", _cut(gone)
    if comparison.source and (unread := comparison.source.unread):
        yield f"Files not read ({len(unread)})", _cut(list(map(statements.unread_line, unread)))
    if accepted := comparison.accepted:
        lines = [f"{subject(change)}: {ending_of(change.after)}" for change in accepted]
        yield f"Accepted ({len(accepted)})", _cut(lines)
    if lone := comparison.lone:
        yield f"The same on both sides ({len(lone)})", _cut(list(map(_unchanged_line, lone)))
    if moved := comparison.moved:
        yield f"Versions that moved ({len(moved)})", _moved_lines(comparison)


def _gaps_json(gaps: Sequence[Gap]) -> list[Gap]:
    return [replace(gap, reason=reason_of(gap)) for gap in gaps]


def _notes(comparison: Comparison) -> list[str]:
    unseen = comparison.unseen_by_tests if comparison.exit_code != 1 else None
    notes = list(map(worded, filter(None, [unseen, *comparison.notes])))
    if comparison.fail_on == "review" and comparison.failing:
        notes.insert(0, worded(finding("fails-on-review")))
    return [*notes, _what_was_read(comparison.source)] if comparison.source else notes


def _what_was_read(source: SourceCoverage) -> str:
    others = len(source.left_out)
    but = f", and not that of {plural(others, 'other package')}" if others else ""
    return (
        f"The source of {', '.join(source.packages)} was read{but}. "
        "Errors from compiled code aren't counted."
    )


def _unchanged_line(lone: Unchanged) -> str:
    where = f" in {lone.env}" if lone.env else on_back_ends([lone.back_end])
    at = f" (at: {lone.diagnostic.statement})" if lone.diagnostic.statement else ""
    return f"{lone.case}{where}: {ending_of(lone.diagnostic)}{at}"


def _moved_lines(comparison: Comparison) -> list[str]:
    """Of many, only Python, NumPy, known libraries, and those that were read or that raised."""
    moved = comparison.moved
    places = (o for c in comparison.changes for o in (c.was_raised_at, c.raised_at) if o)
    names = {"python", "numpy", *BY_DISTRIBUTION, *(o.file.partition("/")[0] for o in places)}
    names.update(comparison.source.packages if comparison.source else ())
    shown = [each for each in moved if len(moved) <= _FEW_MOVED or main_name(each.package) in names]
    lines = list(map(_moved_line, shown[: 2 * _LISTED]))
    more = len(moved) - len(lines)
    return [*lines, f"and {more} more; `--format json` has all"] if more else lines


def _moved_line(moved: Moved) -> str:
    where = f" in {moved.env}" if moved.env else ""
    return f"{moved.package}{where}: {moved.old or 'absent'} -> {moved.new or 'absent'}"


def _cut(lines: list[str]) -> list[str]:
    more = len(lines) - _LISTED
    return [*lines[:_LISTED], f"and {more} more"] if more > 0 else lines
