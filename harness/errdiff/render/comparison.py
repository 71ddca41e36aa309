"""A comparison of two runs, as text, Markdown and JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from errdiff.messages.changes import Change
from errdiff.messages.comparison import Comparison, Moved, Unchanged
from errdiff.messages.gaps import Gap
from errdiff.model.finding import Finding
from errdiff.render import markdown
from errdiff.render.changes import change_markdown, change_text, changes_json, subject
from errdiff.render.findings import ending_of, worded
from errdiff.render.text import printable
from errdiff.support.plural import plural

COMMENT_LIMIT = 60_000  # GitHub refuses a comment of more than 65,536 characters

_LISTED = 20

_KINDS = {
    "outcome": "another outcome",
    "type": "another exception",
    "message": "another message",
    "place": "another statement",
    "traceback": "another length of traceback",
}

_GAPS = {
    "error": "not run",
    "flaky": "flaky",
    "missing": "missing from one side",
    "skipped": "skipped",
}


def render_comparison(comparison: Comparison, form: str) -> str:
    """`form` is the value of `--format`."""
    forms = {"text": comparison_text, "markdown": comparison_markdown, "json": comparison_json}
    return forms[form](comparison)


def headline(comparison: Comparison) -> str:
    grades = Counter(change.grade for change in comparison.changes)
    gaps: Counter[str] = Counter(gap.why for gap in comparison.gaps)
    parts = [f"{count} {grade}" for grade, count in grades.items()]
    if comparison.unchanged:
        parts = [*(parts or ["no changes"]), f"{plural(comparison.unchanged, 'script')} unchanged"]
    parts = parts or ["nothing was compared"]
    parts += [f"{plural(gaps[why], 'script')} {_GAPS[why]}" for why in _GAPS if why in gaps]
    parts += [f"{label} is incomplete" for label in comparison.incomplete]
    of_cases = f" (of {plural(comparison.cases, 'case')})" if comparison.cases else ""
    return ", ".join(parts) + of_cases


def comparison_json(comparison: Comparison) -> str:
    rest = {key: value for key, value in vars(comparison).items() if key != "changes"}
    rest["gaps"] = [replace(gap, reason=_reason(gap)) for gap in comparison.gaps]
    rest["notes"] = _notes(comparison)
    return changes_json(comparison.changes, headline=headline(comparison), **rest)


def comparison_text(comparison: Comparison) -> str:
    blocks = [printable(f"{comparison.old} -> {comparison.new}: {headline(comparison)}")]
    blocks += map(printable, _notes(comparison))
    for heading, changes in _groups(comparison):
        blocks += [f"== {heading} ==", *map(change_text, changes)]
    for heading, lines in _lists(comparison):
        blocks += [f"== {heading} ==", printable("\n".join(lines))]
    return "\n\n".join(blocks)


def comparison_markdown(comparison: Comparison) -> str:
    """A pull-request comment: what got worse is open, and the rest is folded."""
    sides = f"{markdown.code(comparison.old)} → {markdown.code(comparison.new)}"
    blocks = [f"### Error messages: {markdown.inline(headline(comparison))}"]
    blocks.append(" ".join([f"{sides}.", *map(markdown.inline, _notes(comparison))]))
    closing = [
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
        if shown and changes[0].is_regression:
            blocks += [f"#### {heading}", body]
        elif shown:
            blocks.append(markdown.folded(heading, body))
    if left_out:
        blocks.append(f"No room for {plural(left_out, 'more change')}; `--format json` has all.")
    return "\n\n".join([*blocks, *closing])


def _groups(comparison: Comparison) -> Iterator[tuple[str, list[Change]]]:
    for (grade, kind), group in groupby(comparison.changes, lambda c: (c.grade, c.kind)):
        changes = list(group)
        yield f"{grade.capitalize()}: {_KINDS[kind]} ({len(changes)})", changes


def _lists(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    for why, words in _GAPS.items():
        if gaps := [gap for gap in comparison.gaps if gap.why == why]:
            yield f"{words.capitalize()} ({len(gaps)})", _cut(_gap_lines(gaps, comparison))
    if lone := comparison.lone:
        yield f"The same on both sides ({len(lone)})", _cut(list(map(_unchanged_line, lone)))
    if moved := comparison.moved:
        yield f"Versions that moved ({len(moved)})", _cut(list(map(_moved_line, moved)), 100)


def _gap_lines(gaps: list[Gap], comparison: Comparison) -> list[str]:
    """One cause can stop many scripts, and is then told once."""
    causes: dict[tuple[str, str], list[Gap]] = {}
    for gap in gaps:
        causes.setdefault((gap.side, _reason(gap) or subject(gap)), []).append(gap)
    lines = []
    for first, *others in causes.values():
        labels = {"old": comparison.old, "new": comparison.new, "both": "both"}
        more = f" and {len(others)} more" if others else ""
        where = f"{'not in' if first.why == 'missing' else 'in'} {labels[first.side]}"
        line = f"{subject(first)}{more}, {where}"
        lines.append(f"{line}: {_reason(first)}" if first.reason else line)
    return lines


def _reason(gap: Gap) -> str | None:
    return worded(gap.reason) if isinstance(gap.reason, Finding) else gap.reason


def _notes(comparison: Comparison) -> list[str]:
    return list(map(worded, comparison.notes))


def _unchanged_line(lone: Unchanged) -> str:
    where = f" in {lone.env}" if lone.env else ""
    at = f" (at: {lone.diagnostic.statement})" if lone.diagnostic.statement else ""
    return f"{lone.case}{where}: {ending_of(lone.diagnostic)}{at}"


def _moved_line(moved: Moved) -> str:
    where = f" in {moved.env}" if moved.env else ""
    return f"{moved.package}{where}: {moved.old or 'absent'} -> {moved.new or 'absent'}"


def _cut(lines: list[str], limit: int = _LISTED) -> list[str]:
    return lines if len(lines) <= limit else [*lines[:limit], f"and {len(lines) - limit} more"]
