"""A change, as text, Markdown and JSON."""

import html
import json
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from errdiff.messages.changes import Change
from errdiff.messages.gaps import Gap
from errdiff.messages.prose import describe
from errdiff.render import markdown
from errdiff.render.reasons import reasons_of
from errdiff.render.text import excerpt, printable
from errdiff.render.word_diff import Piece, word_diff

FORMAT = 1
_CONTEXT_LINES = 2
_NAMED_WITNESSES = 4


def change_text(change: Change, title: str | None = None) -> str:
    """With `[-removed-]` and `{+added+}` words, as `git diff --word-diff` has them."""
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    words = "".join(marks[kind].format(text) for kind, text in _pieces(change))
    lines = [(title or subject(change)) + _witnesses(change)]
    lines += [f"  {place}" for place in _places(change)]
    lines += [f"  - {reason}" for reason in reasons_of(change)]
    return "\n".join([*map(printable, lines), "", excerpt(words, "    ")])


def change_markdown(change: Change, title: str | None = None) -> str:
    """`title` is Markdown."""
    reasons = "\n".join(f"- {markdown.inline(reason)}" for reason in reasons_of(change))
    marks = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
    words = "".join(
        marks[kind].format(html.escape(excerpt(text), quote=False))
        for kind, text in _pieces(change)[:400]
    )
    title = title or f"**{markdown.inline(subject(change))}**"
    more = "".join([_witnesses(change), *(f", {place}" for place in _places(change))])
    title += markdown.inline(more) if more else ""
    return f"{title}\n\n{reasons}\n\n<pre>\n{words}\n</pre>"


def changes_json(changes: Iterable[Change], **more: Any) -> str:
    """The contract's document. `more` adds keys to it."""
    listed = list(map(change_json, changes))
    return json.dumps({"format": FORMAT, "changes": listed, **msgspec.to_builtins(more)}, indent=2)


def change_json(change: Change) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(replace(change, also=(), reasons=()))
    fields |= {"reasons": reasons_of(change), "kind": change.kind}
    fields |= {"grade": change.grade, "needs_review": change.needs_review}
    fields["side_effect"] = change.concern == "side effect"
    for internal in ("back_end", "functions", "has_other_bases", "is_side_effect"):
        del fields[internal]
    others = [each.case for each in _others(change)]
    return fields | {"count": 1 + len(others), "also": others, "back_ends": change.back_ends}


def subject(about: Change | Gap) -> str:
    script = " (fixed.py)" if about.script == "fixed" else ""
    return f"{about.case}{script}{f' in {about.env}' if about.env else ''}"


def on_back_ends(names: Iterable[str | None]) -> str:
    named = list(dict.fromkeys(filter(None, names)))
    return f" (on {', '.join(named)})" if named else ""


def _others(change: Change) -> list[Change]:
    """A script counts once, on however many back ends it ran."""
    return [*{subject(each): each for each in (change, *change.also)}.values()][1:]


def _witnesses(change: Change) -> str:
    others = list(map(subject, _others(change)))
    if len(others) > _NAMED_WITNESSES:
        others = [f"and {len(others)} more ({len(others) + 1} in all)"]
    return "".join(f", {other}" for other in others) + on_back_ends(change.back_ends)


def _places(change: Change) -> list[str]:
    places = [f"in {change.cell}"] if change.cell else []
    places += [f"the test was {change.test_change}"] if change.test_change else []
    place = change.raised_at or change.was_raised_at
    if place and change.kind != "defect":  # which is named by its place
        places.append(
            f"{'raised' if change.raised_at else 'was raised'} at {place.file}:{place.line}"
        )
    return places


def _pieces(change: Change) -> list[Piece]:
    """Long stretches of unchanged lines are left out."""
    pieces = word_diff(describe(change.before), describe(change.after))
    for index, (kind, text) in enumerate(pieces):
        lines, kept = text.split("\n"), _CONTEXT_LINES + 1
        if kind == "same" and len(lines) > 2 * kept + 1:
            lines[kept:-kept] = [f"[{len(lines) - 2 * kept} unchanged lines]"]
            pieces[index] = kind, "\n".join(lines)
    return pieces
