"""Filling a template with stand-ins, so that Python itself says whether that fails."""

import ast
import re
from collections.abc import Callable

from errdiff.messages.lint.message import Message
from errdiff.messages.lint.pieces import PERCENT_FIELD
from errdiff.messages.lint.value_types import literal_of, type_of

_HUGE_WIDTH = re.compile(r"[%:.][^\s%{}]{0,3}\d{6}")  # trying it would take the memory
_SAMPLES: dict[str | None, object] = {"str": "", "list": [], "dict": {}, "tuple": (), "None": None}


class _Anything(int):
    """It has every attribute and item, and takes every format."""

    def __getattribute__(self, name: str) -> "_Anything":
        return self

    def __getitem__(self, key: object) -> "_Anything":
        return self

    def __format__(self, spec: str) -> str:
        return ""


def percent_failure(message: Message, left: ast.expr, right: ast.expr) -> str | None:
    template = literal_of(message, left)
    if template is None:
        return None
    kind = type_of(message, right)
    values: object
    match message.reader.resolved(right):
        case ast.Tuple(elts=items) if not any(isinstance(each, ast.Starred) for each in items):
            values = tuple(_stand_in(message, each) for each in items)
        case ast.Dict(keys=keys) if all(isinstance(key, ast.Constant) for key in keys):
            values = {key.value: _Anything() for key in keys if isinstance(key, ast.Constant)}
        case _ if kind not in (None, "tuple", "dict"):
            values = _stand_in(message, right)
        case _ if "%(" in template:
            values = _Anything()
        case _ if "*" in template:
            return None
        case _:  # it may be a tuple of the right length, though hardly an empty one
            fields = template.replace("%%", "").count("%")
            if fields > 1 and _is_one_value(message, right):
                fields = 1
            values = (_Anything(),) * max(1, fields)
    return _failure(template, lambda: template % values)


def brace_failure(message: Message, left: ast.expr, call: ast.Call) -> str | None:
    template = literal_of(message, left)
    if template is None or any(each.arg is None for each in call.keywords):
        return None
    has_fields = re.search(r"\{[^}]*[.\[]", template)  # a sample has not the real value's items
    values = [_Anything() if has_fields else _stand_in(message, each) for each in call.args]
    if any(isinstance(each, ast.Starred) for each in call.args):
        values = [_Anything()] * (template.count("{") + 10)
    named = {str(each.arg): _Anything() for each in call.keywords}
    return _failure(template, lambda: template.format(*values, **named))


def style_failure(message: Message, field: ast.expr, spec: str) -> str | None:
    """As in `f"Use {'axis': 1}"`, whose braces were meant."""
    assert isinstance(field, ast.FormattedValue)
    value = "" if field.conversion != -1 else _stand_in(message, field.value)
    if type(value) is _Anything and (PERCENT_FIELD.search(spec) or not spec.startswith(" ")):
        return None  # dates and other classes have formats of their own
    samples = [0, 0.0] if type(value) is _Anything else [value]
    failures = [_failure(f":{spec}", format, sample, spec) for sample in samples]
    return failures[0] if all(failures) else None


def _is_one_value(message: Message, node: ast.expr) -> bool:
    """`"%s, %s" % name` with a parameter that is annotated as a string."""
    parameter = message.scope.parameters.get(getattr(node, "id", ""))
    return bool(parameter and parameter.annotation and ast.unparse(parameter.annotation) == "str")


def _stand_in(message: Message, node: ast.expr) -> object:
    if isinstance(node, ast.Attribute) and node.attr == "shape":
        return ()
    return _SAMPLES.get(type_of(message, node), _Anything())


def _failure(template: str, trial: Callable[..., object], *arguments: object) -> str | None:
    try:
        if not _HUGE_WIDTH.search(template):
            trial(*arguments)
    except (TypeError, ValueError, LookupError) as error:
        return f"{type(error).__name__}: {error}"
    return None
