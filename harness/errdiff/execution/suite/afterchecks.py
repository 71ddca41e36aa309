"""Taking out a test's own checks of what a block caught, which would end it like a failed match."""

import ast
import re
import warnings
from collections.abc import Iterator

_OPENER = re.compile(r"raises|warns|deprecated_call|assert(?:Raises|Warns)\w*")
# Parsing every file would take seconds.
_KEEPS_RESULT = re.compile(
    rb"(?s)(?:[Rr]aises|[Ww]arns|deprecated_call)\w*\((?:(?!\):\n).){0,1000}?\) as \w"
    rb"|= [\w.]*(?:raises|warns)\("
)


def without_afterchecks(source: bytes) -> bytes:
    """As in `assert "size" in str(caught.value)`. Every line keeps its number."""
    if not _KEEPS_RESULT.search(source):
        return source
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):  # it may be for a newer Python
        return source
    lines = source.splitlines(keepends=True)
    for function in _functions(tree.body):
        for check in _checks(function):
            first, last = check.lineno - 1, (check.end_lineno or check.lineno) - 1
            indent, rest = lines[first][: check.col_offset], lines[last][check.end_col_offset :]
            if not indent.strip() and not rest.lstrip().startswith(b";"):
                lines[first : last + 1] = [indent + b"pass\n", *[b"\n"] * (last - first)]
    return b"".join(lines)


def _functions(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            yield from _functions(statement.body)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            yield statement


def _checks(function: ast.stmt) -> Iterator[ast.stmt]:
    caught: set[str] = set()  # the names of what was caught, and of all that is made from it
    for statement in _statements(function):
        match statement:
            case ast.With(items=items):
                for item in items:
                    if item.optional_vars and _OPENER.fullmatch(_called(item.context_expr)):
                        caught |= _names(item.optional_vars)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if _OPENER.fullmatch(_called(value)) or (caught and caught & _names(value)):
                    caught.add(name)
            case ast.Assert() | ast.Expr() if caught and _is_check(statement):
                if caught & _names(statement):
                    yield statement


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _is_check(statement: ast.Assert | ast.Expr) -> bool:
    asserts = isinstance(statement, ast.Assert) or _called(statement.value).startswith("assert")
    return asserts and not any(_OPENER.fullmatch(_called(node)) for node in ast.walk(statement))


def _called(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - {"self"}
