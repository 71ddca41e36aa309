"""How a script ends: with a deliberate error, an accident, a crash, a hang or silence."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, Contender
from errdiff.model.finding import finding
from errdiff.model.result import Diagnostic

# The interpreter's own words, which no library's author chose.
_INTERPRETER_SAYS = {
    "AttributeError": r"(?:object|module '[\w.]+'|type object '\w+') has no attribute '(\w+)'",
    "IndexError": r"(?:list|tuple|string|assignment|pop) index out of range|pop from (?:an )?empty",
    "NameError": r"name '(\w+)' is not defined|free variable",
    "RecursionError": r"maximum recursion depth",
    "SystemError": r"returned (?:NULL|a result)|error return without",
    "TypeError": r"object (?:is not (?:subscriptable|iterable|callable)|does not support item)"
    r"|object cannot be interpreted as an integer|has no len\(\)|unhashable type"
    r"|unsupported operand type|not supported between instances|cannot unpack non-iterable"
    r"|of type '\w+' is not (?:a container or )?iterable|can only concatenate|indices must be int"
    r"|argument must be a string|not (?:all arguments converted|enough arguments for format)",
    "UnboundLocalError": r"local variable",
    "ValueError": r"(?:not enough|too many) values to unpack|(?:arg is an|argument is) empty",
    "ZeroDivisionError": r"by zero",
}
# A missing key is printed as it is; a deliberate KeyError is a sentence.
_BARE_KEY = re.compile(r"\A(?:\S+(?: \S+)?|[(<].*[)>])\Z|(?:^|\\n|\[1m)<id>(?:$|\\)", re.MULTILINE)


def advantages(side: Contender, other: Contender) -> Iterator[Advantage]:
    ours, theirs = side.diagnostic, other.diagnostic
    if theirs.outcome in ("crashes", "hangs") and ours.outcome in ("raises", "passes"):
        rule = "dies-of" if theirs.message else "dies"
        yield Advantage(finding(rule, outcome=theirs.outcome, cause=theirs.message))
    if theirs.outcome == "passes" and not other.accepted:
        if ours.outcome != "passes":
            yield Advantage(finding("stops-or-warns" if theirs.output else "stops-or-silent"))
        elif ours.output and not theirs.output and not side.accepted:
            yield Advantage(finding("warns-or-silent"))
    if ours.outcome == "raises" and is_accident(theirs) and not is_accident(ours):
        yield Advantage(finding("accident", type=theirs.short_type))


def is_accident(diagnostic: Diagnostic) -> bool:
    """Whether the library tripped over the mistake, where it might have checked for it."""
    if diagnostic.outcome != "raises":
        return False
    kind, message = diagnostic.short_type, (diagnostic.message or "").strip()
    if not message:  # a bare `assert` or `raise`
        return not (diagnostic.statement or "").startswith(("assert", "raise"))
    if kind == "KeyError":
        return bool(_BARE_KEY.search(message))
    match = re.search(_INTERPRETER_SAYS[kind], message) if kind in _INTERPRETER_SAYS else None
    if match is None:
        return False
    # A name that the user's own statement asks for is missing in the script, not in the library.
    name = match.lastindex and match[match.lastindex]
    return not (name and re.search(rf"\b{name}\b", diagnostic.statement or ""))
