"""What can be shown to be incidental to one run: its addresses, its clock, the order of a set.

Whatever merely looks like one of them may be the user's own value, and stays.
"""

import re

from errdiff.model.observation import Observation

_IN_A_REPR = re.compile(r"(?<= at )0x(?:0{4,7}(?=\w{9,12}>))?[1-9a-fA-F][0-9a-fA-F]{5,15}(?=>)")
_LARGE_NUMBER = re.compile(r"\b0x[0-9a-fA-F]{11,16}\b|(?<![\d.])[1-9]\d{12,14}(?!\d|\.\d)")
# Where the process died too soon to tell: the heap and the libraries of Linux.
_USUAL_ADDRESS = re.compile(r"0x0*(?:5[5-9a-f]|6[0-5]|7[0-9a-f])[0-9a-f]{10}")
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:[.,]\d+)?")
_STARTS_A_LOG_LINE = re.compile(r"^<time>:? ", re.MULTILINE)

_QUOTED_OR_BRACKETED = r"""'[^'\n]{0,200}'|"[^"\n]{0,200}"|<[^<>\n]{1,200}>|\([^()\n]{0,200}\)"""
_ITEM = rf"(?:{_QUOTED_OR_BRACKETED}|(?<![\w./-])[\w/-]+(?:\.\w+)*)"
LIST = re.compile(rf"{_ITEM}(?:, {_ITEM})+")
# Not after a name, as in Elemwise{add, no_inplace} or f32[2,3]{1, 0}.
_SET = re.compile(rf"(?<![\w\]])\{{({LIST.pattern})\}}")


def without_incidentals(text: str, observation: Observation) -> str:
    text = _IN_A_REPR.sub("0x<id>", text)
    text = _LARGE_NUMBER.sub(lambda found: _number(found[0], observation), text)
    text = _TIMESTAMP.sub(lambda found: _timestamp(found, observation), text)
    return with_sets_in_order(_STARTS_A_LOG_LINE.sub("", text))


def with_sets_in_order(text: str) -> str:
    return _SET.sub(lambda found: f"{{{in_order(found[1])}}}", text)


def in_order(items: str) -> str:
    """Numbers are left as they are: they may be a shape, and a set of them keeps its order."""
    found = re.findall(_ITEM, items)
    is_numeric = all(re.fullmatch(r"[-\d.]+|None", item) for item in found)
    return items if is_numeric else ", ".join(sorted(found))


def _number(digits: str, observation: Observation) -> str:
    value = int(digits, 0)
    if observation.memory:
        is_round = value % 10**6 == 0 or value % 2**32 == 0
        is_address = not is_round and any(low <= value < high for low, high in observation.memory)
    else:
        is_address = bool(_USUAL_ADDRESS.fullmatch(digits))
    if not is_address:
        return digits
    return "0x<id>" if digits.startswith("0x") else "<id>"


def _timestamp(found: re.Match[str], observation: Observation) -> str:
    began, ended = observation.clock
    return "<time>" if began <= f"{found[1]} {found[2]}" <= ended else found[0]
