"""A comparison, as notes on the lines of a pull request."""

from typing import Literal

from errdiff.messages.comparison import Comparison
from errdiff.render import github, statements
from errdiff.render.changes import on_back_ends
from errdiff.render.findings import ending_of
from errdiff.render.reasons import reasons_of, verdict_words
from errdiff.render.text import printable


def comparison_annotations(comparison: Comparison) -> list[str]:
    """Regressions and what is to review, each where it is raised; then every changed statement."""
    if (source := comparison.source) is None:
        return []
    lines = []
    for change in comparison.changes:
        place = change.raised_at or change.was_raised_at
        is_told = change.is_regression or change.needs_review
        if is_told and place and (path := source.checkout_paths.get(place.file)):
            fields = {"file": path, **({"line": str(place.line)} if change.raised_at else {})}
            verdict = verdict_words(change.verdict).capitalize()
            fields["title"] = printable(f"{verdict}: {reasons_of(change)[0]}")
            seen_in = change.case + on_back_ends(change.back_ends)
            told = [f"- {ending_of(change.before)}", f"+ {ending_of(change.after)}", seen_in]
            level: Literal["error", "warning"] = "error" if change.is_regression else "warning"
            lines.append(github.command(level, fields, map(printable, told)))
    lines += statements.annotations(source.changes, source.checkout_paths)
    return lines[: github.ANNOTATION_LIMIT]
