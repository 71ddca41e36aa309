"""The type and the value of an expression, where the source alone makes them sure."""

import ast

from errdiff.messages.lint.message import Message
from errdiff.messages.lint.names import dotted, own_statements
from errdiff.messages.lint.variables import NO_STRINGS

_DISPLAYS: dict[type[ast.expr], str] = {
    ast.JoinedStr: "str",
    ast.Tuple: "tuple",
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.Set: "set",
}
_CALLS = NO_STRINGS | {"str": "str", "repr": "str"}
_ANNOTATIONS = ("int", "float", "bool", "list", "tuple", "dict", "set")
# The same in every array library.
_ATTRIBUTES = {"shape": "tuple", "ndim": "int", "__class__": "type"}


def type_of(message: Message, used: ast.expr) -> str | None:
    node = message.reader.resolved(used)
    match node:
        case ast.Constant(value=None):  # usually a start, which a loop or a callee replaces
            return "None" if node is used else None
        case ast.Constant(value=value):
            return type(value).__name__
        case ast.Call(func=ast.Name(id=name)) if name in _CALLS:
            is_shadowed = name in message.scope.module.names or message.scope.has_variable(name)
            return None if is_shadowed else _CALLS[name]
        case ast.Call(func=ast.Attribute(value=text, attr="format" | "join")):
            return "str" if type_of(message, text) == "str" else None
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mod() as operator, left=left, right=right):
            first = type_of(message, left)
            if first == "str" and not isinstance(operator, ast.Sub):
                return first
            return first if first and first == type_of(message, right) else None
        case ast.IfExp(body=one, orelse=other):
            first = type_of(message, one)
            return first if first and first == type_of(message, other) else None
        case ast.Attribute(attr=name):
            return _ATTRIBUTES.get(name)
        case ast.Subscript(value=ast.Attribute(attr="shape"), slice=ast.Constant()):
            return "int"
        case ast.Name(id=name):
            return _type_of_variable(message, name)
    return _DISPLAYS.get(type(node))


def literal_of(message: Message, used: ast.expr) -> str | None:
    match message.reader.resolved(used):
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(str(p.value) if isinstance(p, ast.Constant) else "_" for p in parts)
        case ast.BinOp(op=ast.Add(), left=left, right=right):
            start = literal_of(message, left)
            end = None if start is None else literal_of(message, right)
            return None if start is None or end is None else start + end
    return None


def _type_of_variable(message: Message, name: str) -> str | None:
    scope, line = message.scope, message.statement.lineno
    if parameter := scope.parameters.get(name):
        written = parameter.annotation
        annotation = written.value if isinstance(written, ast.Subscript) else written
        kind = dotted(annotation).lower() if annotation else ""
        # A message may be about a value that has not the type that it should.
        is_doubted = f"isinstance({name}," in scope.source
        is_sure = kind in _ANNOTATIONS and not is_doubted and name not in scope.bindings
        return kind if is_sure else None
    if f" as {name}:" not in scope.source and f"for {name}" not in scope.source:
        return None
    for each in own_statements(scope.node.body):
        if not each.lineno <= line <= (each.end_lineno or 0):
            continue
        for handler in getattr(each, "handlers", ()):
            if handler.name == name and handler.lineno <= line and name not in scope.assigned:
                return "Exception"
        if isinstance(each, ast.For) and _counter_of(each) == name:
            return None if _is_assigned_in(each, name) else "int"
    return None


def _counter_of(loop: ast.For) -> str:
    match loop.target, loop.iter:
        case ast.Name(id=name), ast.Call(func=ast.Name(id="range")):
            return name
        case ast.Tuple(elts=[ast.Name(id=name), _]), ast.Call(func=ast.Name(id="enumerate")):
            return name
    return ""


def _is_assigned_in(loop: ast.stmt, name: str) -> bool:
    stores = (n for n in ast.walk(loop) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return sum(node.id == name for node in stores) > 1
