"""Whether a script that stopped had come to a marked statement, as far as its text tells."""

import ast
from collections.abc import Iterator, Sequence

from errdiff.corpus.script import Script, Statement

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def stopped_before(script: Script, marked: Sequence[Statement], lines: Sequence[int]) -> bool:
    """`lines` are the script's own in the traceback, outermost first. False where in doubt."""
    tree = script.tree()
    marked_lines = {line for statement in marked for line in statement.lines}
    if tree is None or not marked_lines or marked_lines.intersection(lines):
        return False
    leads = _lines_that_lead_to(marked_lines, tree)
    for line in lines:
        scope = _function_around(line, tree)
        first = min((lead for lead in leads if _function_around(lead, tree) is scope), default=None)
        statement = script.statement_at(line)
        if first is None or statement is None:
            return False
        if first not in statement.lines:  # else the next frame tells how far the call got
            return line < first
    return False


def _lines_that_lead_to(marked: set[int], tree: ast.Module) -> set[int]:
    """Those, and each line that names a function or class which holds one of them."""
    leads: set[int] = set()
    found = marked
    while found != leads:
        leads = found
        names = {node.name for node in _definitions(tree) if any(_holds(node, n) for n in leads)}
        found = leads | set(_lines_naming(names, tree))
    return leads


def _definitions(tree: ast.Module) -> Iterator[_Definition]:
    return (node for node in ast.walk(tree) if isinstance(node, _Definition))


def _holds(node: _Definition, line: int) -> bool:
    return node.body[0].lineno <= line <= (node.end_lineno or node.lineno)


def _lines_naming(names: set[str], tree: ast.Module) -> Iterator[int]:
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) if name in names:
                yield node.lineno
            # A decorator may call the function, or leave it where a library finds it.
            case ast.FunctionDef(name=name, decorator_list=[first, *_]) if name in names:
                yield first.lineno


def _function_around(line: int, tree: ast.Module) -> _Definition | None:
    functions = (node for node in _definitions(tree) if not isinstance(node, ast.ClassDef))
    around = (function for function in functions if _holds(function, line))
    return max(around, key=lambda function: function.lineno, default=None)
