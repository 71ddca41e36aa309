"""`-k` and `-m`, which read as they do in pytest."""

import ast
import re
import warnings
from collections.abc import Callable, Sequence

from errdiff.execution.job import Job
from errdiff.support.errors import UsageError

_WORD = re.compile(r"[\w:+.\[\]\\/-]+")
_OPERATORS = ("and", "or", "not")


def selected(jobs: Sequence[Job], keywords: str, markers: str) -> list[Job]:
    """Never none."""
    by_keyword, by_marker = _Expression(keywords), _Expression(markers)

    def is_chosen(job: Job) -> bool:
        marks = job.case.markers
        names = " ".join([f"{job.case.id}/{job.roles[0]}.py::{job.environment.name}", *marks])
        is_named = by_keyword.holds(lambda word: word.lower() in names.lower())
        return is_named and by_marker.holds(lambda word: word in marks)

    if chosen := list(filter(is_chosen, jobs)):
        return chosen
    raise UsageError("Nothing is left after `-k` and `-m`", "`errdiff list` shows the cases")


class _Expression:
    """With its words in quotes, it is Python, and only needs parsing."""

    def __init__(self, text: str) -> None:
        quoted = _WORD.sub(lambda m: m[0] if m[0] in _OPERATORS else f"({m[0]!r})", text)
        self._refusal = UsageError(
            f"`{text}` is no expression for `-k` or `-m`", "write it like 'keras and not tf-2.2'"
        )
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(quoted.strip(), mode="eval").body if text.strip() else None
        except (SyntaxError, ValueError):
            raise self._refusal from None

    def holds(self, is_true: Callable[[str], bool]) -> bool:
        def value(node: ast.expr) -> bool:
            match node:
                case ast.Constant(value=str(word)):
                    return is_true(word)
                case ast.UnaryOp(op=ast.Not(), operand=operand):
                    return not value(operand)
                case ast.BoolOp(op=operator, values=terms):
                    values = [value(term) for term in terms]
                    return all(values) if isinstance(operator, ast.And) else any(values)
            raise self._refusal

        return self._tree is None or value(self._tree)
