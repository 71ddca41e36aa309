"""Which files and tests expect an error or a warning."""

import inspect
import re
from types import CodeType, FunctionType
from typing import Any, Dict, Iterator, Set, Tuple

from .blocks import Block, is_opener

_NAMES = r"raises|warns|deprecated_call|assert_?[Rr]aises\w*|assertWarns\w*"
_OPENER = re.compile(_NAMES)
_MENTION = re.compile(rf"\b(?:{_NAMES})(?:\s*\(| as )|\b(?:pytest|self)\.(?:{_NAMES})\b".encode())


def may_hold_blocks(path: str) -> bool:
    with open(path, "rb") as file:
        return bool(_MENTION.search(file.read()))


class Picker:
    """It reads compiled code, and so sees through inheritance, decorators and aliases."""

    def __init__(self, copy: str) -> None:
        self._copy = copy
        self._known: Dict[Tuple[FunctionType, Any], bool] = {}

    def picks(self, item: Any) -> bool:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        if any(issubclass(type(value), Block) for value in parameters.values()):
            return True
        owner = getattr(item, "cls", None)
        name = getattr(item, "originalname", None) or item.name
        holder = owner or getattr(item, "module", None)
        key = _function(inspect.getattr_static(holder, name, None)), owner
        if key[0] is not None and key not in self._known:
            self._known[key] = self._opens_block(key[0], owner, set())
        return self._known.get(key, False)

    def _opens_block(self, function: FunctionType, owner: Any, seen: Set[FunctionType]) -> bool:
        seen.add(function)
        used = [vars(function).get("__wrapped__"), *_enclosed(function)]
        if function.__code__.co_filename.startswith(self._copy):
            for name in set(_names(function.__code__)):
                if _OPENER.fullmatch(name):
                    return True
                used.append(function.__globals__.get(name))
                used.append(inspect.getattr_static(owner, name, None) if owner else None)
        return any(
            is_opener(other) or (other not in seen and self._opens_block(other, owner, seen))
            for other in filter(None, map(_function, used))
        )


def _function(value: Any) -> Any:
    """By its type alone: a lazy module or a mock would wake at any other touch."""
    if type(value) in (staticmethod, classmethod):
        value = value.__func__
    return value if type(value) is FunctionType else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _enclosed(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # an empty one
            continue
