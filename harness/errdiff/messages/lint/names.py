"""The names that a module, a class or a function binds and uses."""

import ast
from collections.abc import Iterable, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


def dotted(node: ast.expr) -> str:
    """Empty unless it is a name, or a chain of attributes on one."""
    if isinstance(node, ast.Attribute):
        return (start := dotted(node.value)) and f"{start}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def parameters_of(function: Function | ast.Lambda) -> list[ast.arg]:
    given = function.args
    every = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg]
    return [parameter for parameter in every if parameter]


def blocks_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The bodies of a compound statement."""
    if not hasattr(statement, "body") and not isinstance(statement, ast.Match):
        return []
    clauses = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    own = [getattr(statement, part, []) for part in ("body", "orelse", "finalbody")]
    return [*own, *(clause.body for clause in clauses)]


def own_statements(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """At any depth, but not those inside a function or a class."""
    for statement in body:
        yield statement
        if not isinstance(statement, Definition):
            for block in blocks_of(statement):
                yield from own_statements(block)


def bindings_in(nodes: Iterable[ast.AST]) -> dict[str, int]:
    """The first line that binds each name. A comprehension's and a lambda's names count too."""
    lines: dict[str, int] = {}
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if name := _bound_by(node):
            line = getattr(node, "lineno", 0)
            lines[name] = min(line, lines.get(name, line))
        if isinstance(node, ast.Global | ast.Nonlocal):
            lines |= dict.fromkeys(node.names, 0)
        elif not isinstance(node, Definition):
            waiting += ast.iter_child_nodes(node)
    return lines


def identifiers_in(tree: ast.AST) -> set[str]:
    """Variables, attributes, keywords, and strings of one word, as keys of `kwargs` are."""
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                found.add(name)
            case ast.Constant(value=str(word)) if word.isidentifier():
                found.add(word)
            case _ if bound := _bound_by(node):
                found.add(bound)
    return found


def _bound_by(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, ast.arg):
        return node.arg
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return name if isinstance(name, str) else None
