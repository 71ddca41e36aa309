"""A message that blames or recommends an argument that doesn't exist."""

import ast
import difflib
import re
from collections.abc import Iterator

from errdiff.messages.lint.defect import Flaw
from errdiff.messages.lint.message import Message
from errdiff.messages.lint.names import Function, identifiers_in, last_name, parameters_of
from errdiff.messages.lint.pieces import VALUE
from errdiff.messages.lint.scope import Scope

_NAME = r"[a-z][a-z\d_]*"
_QUOTED = rf"[`'\"]+({_NAME})[`'\"]+"
_KIND = r"(?:keyword )?(?:[Aa]rgument|[Pp]arameter|kwarg|arg|keyword)\b"
_BLAMED = re.compile(
    rf"{_QUOTED} {_KIND}|\b{_KIND} {_QUOTED}|\b[Tt]he ([a-z]+_{_NAME}) {_KIND}"
    rf"|(?:^|\. )`({_NAME})` (?:must|should|cannot|can't|has to|needs to) "
)
_ADVISED = re.compile(
    r"\b(?i:pass|passing|set|setting|use|using|specify|specifying|provide|with|try) "
    rf"[`'\"]*({_NAME})=(?!=)"
)
_CALL = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(([^()]*=[^()]*)\)")
_GONE = re.compile(
    r"(?i)deprecat|removed|no longer|renamed|not (supported|accept)|does ?n.t (take|accept)"
)
# Another callable is named, and the argument may be its.
_ELSEWHERE = re.compile(
    r"\b(?:to|of|in|for|on|from|calling|call|when \w+) (?:the |an? |your )?"
    rf"(?:[`'\"]|{VALUE}|\w*[A-Z_.(]\w)|\w\("
)


def check(message: Message) -> Iterator[Flaw]:
    function = message.scope.function
    for version, text in zip(message.versions, message.texts, strict=True):
        if _GONE.search(text):
            continue
        for found in _CALL.finditer(text) if "=" in text else ():
            for name, meant in _unknown_keywords(message.scope, found[1], found[2]):
                yield Flaw("unknown-argument", message.line_of(version, found.start()), name, meant)
        if function is None:
            continue
        for found in [*_BLAMED.finditer(text), *_ADVISED.finditer(text)]:
            name = found[found.lastindex or 0]
            if _is_unknown(message.scope, function, name, text, found):
                line = message.line_of(version, found.start(found.lastindex or 0))
                yield Flaw("unknown-argument", line, name, _nearest(name, function))


def _unknown_keywords(scope: Scope, called: str, inside: str) -> Iterator[tuple[str, str]]:
    """In an example of a call to one of the library's functions."""
    if scope.has_variable(called.partition(".")[0]):
        return
    library = scope.library
    top = library.module(library.name) if called.startswith(f"{library.name}.") else None
    found = (
        library.find(top, called.partition(".")[2]) if top else library.find(scope.module, called)
    )
    if found is None or not isinstance(function := found.node, Function):
        return
    if not (function.args.kwarg or function.decorator_list):
        for name in re.findall(rf"(?:^|, ?)({_NAME})=(?!=)", inside):
            if name not in identifiers_in(function):
                yield name, _nearest(name, function)


def _is_unknown(
    scope: Scope, function: Function, name: str, text: str, found: re.Match[str]
) -> bool:
    if name in scope.parameters or name in scope.assigned:
        return False
    around = [each for each in scope.outwards() if each.parent]
    if any(name in each.identifiers for each in around):
        return False
    if _is_private(function) or function.args.kwarg or found.re is _ADVISED or scope.owner:
        # Its callers' arguments are rightly named, and they may be anywhere.
        is_near_miss = bool(_nearest(name, function, 0.8)) and not _ELSEWHERE.search(text)
        is_own = scope.owner and function.name == "__init__" and not function.args.kwarg
        if not (is_own and found.re is _BLAMED):
            if is_near_miss and name not in around[-1].parent.identifiers:  # type: ignore[union-attr]
                return True
            is_foreign = _ELSEWHERE.search(text) and not _nearest(name, function, 0.8)
            return not is_foreign and not scope.library.defines_anywhere(name)
    own_names = "|".join(each.node.name for each in around)  # type: ignore[union-attr]
    if _ELSEWHERE.search(re.sub(rf"[`'\"]*[\w.]*\b({own_names})\b(\(\))?[`'\"]*", "it", text)):
        return not scope.library.defines_anywhere(name) and bool(_nearest(name, function))
    return not _has_caller_with(scope, function, name)


def _is_private(function: Function) -> bool:
    return function.name.startswith("_") or bool(
        re.match(r"check|validate|assert|verify", function.name)
    )


def _has_caller_with(scope: Scope, function: Function, name: str) -> bool:
    for caller in ast.walk(scope.module.tree):
        if isinstance(caller, Function) and any(p.arg == name for p in parameters_of(caller)):
            calls = (node for node in ast.walk(caller) if isinstance(node, ast.Call))
            if any(last_name(call.func) == function.name for call in calls):
                return True
    return False


def _nearest(name: str, function: Function, least: float = 0.6) -> str:
    names = [each.arg for each in parameters_of(function) if each.arg not in ("self", "cls")]
    return next(iter(difflib.get_close_matches(name, names, 1, least)), "")
