"""What the user wrote, which a good message repeats."""

import ast
import re
from dataclasses import dataclass

from errdiff.corpus.script import Script

_LIMIT = 200  # of each kind, for bounded time


@dataclass(frozen=True)
class Written:
    keywords: tuple[str, ...]  # of any call in the script
    callees: tuple[str, ...]
    names: tuple[str, ...]  # that the user chose: strings, classes and functions
    passed: tuple[str, ...]  # the literals in the statements that fail


def written_in(script: Script, statements: set[str]) -> Written:
    failing = [node for text in sorted(statements) for node in _nodes(Script("", text))]
    nodes = [*failing, *_nodes(script)]
    keywords = _distinct([node.arg for node in nodes if isinstance(node, ast.keyword)])
    return Written(
        keywords=keywords,
        callees=_distinct([_callee(node) for node in nodes]),
        names=_distinct([name for name in map(_chosen_name, nodes) if name not in keywords]),
        passed=_distinct([_literal(node) for node in failing]),
    )


def _nodes(script: Script) -> list[ast.AST]:
    tree = script.tree()
    return list(ast.walk(tree)) if tree else []


def _distinct(found: list[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, found)))[:_LIMIT]


def _callee(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
        case ast.Attribute(attr=name) if name[0].isupper():  # a class, to be called later
            return name
    return None


def _chosen_name(node: ast.AST) -> str | None:
    match node:
        case ast.Constant(value=str(text)) if re.fullmatch(r"[A-Za-z_][\w./-]*", text):
            return text
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if not name.startswith("__"):
            return name
    return None


def _literal(node: ast.AST) -> str | None:
    match node:
        case ast.Constant(value=str(text)) if re.fullmatch(r"[\w./-]{2,80}", text):
            return text
        case ast.Constant(value=int(size) | float(size)) if abs(size) < 1e18:
            return str(size)
        case ast.UnaryOp(op=ast.USub(), operand=operand) if size_text := _literal(operand):
            return f"-{size_text}"
    return None
