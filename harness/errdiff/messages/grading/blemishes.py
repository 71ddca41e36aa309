"""Places where a message was meant to say something, and doesn't."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.gist import is_rewritten
from errdiff.model.finding import finding

_NAMED = r"(?:named?|called|layer|input|output|variable|tensor|model|argument|path|key)"
_BLEMISHES = {
    "unfilled-template": re.compile(
        r"(?<![\w%])%(?:\(\w+\))?(?:\.\d+)?(?:ll?|z)?[diufgsr]\b"
        # Braces after a word are an op's parameters, as in Elemwise{add}.
        r"|(?<![\w{}$])\{(?:[a-z_][\w.]*(?:\[\w+\]|\([\w.]*\))*[\w.]*)(?:![rs]|:[\w.]+)?\}(?!\})"
        r"|(?<=[a-z] )\{\}(?=[ .,]|$)",
        re.MULTILINE,
    ),
    # After `=`, `:` or a bracket it is an empty value, truly reported.
    "empty-quotation": re.compile(r"""(?<=\w )(?:''|""|``)(?=[ .,:;)]|$)""", re.MULTILINE),
    "none-as-name": re.compile(
        rf"""(?i:\b{_NAMED}) (['"`])None\1|\b(?:named|with name) None\b"""
        r"|^None(?= (?:expect|require|need)(?:s|e?d)\b)",
        re.MULTILINE,
    ),
    # One that is labelled as an id stands in for nothing.
    "bare-object-id": re.compile(r"(?<![\w/])(?<!id=)(?<!id': )<id>|<[\w.]+ object at 0x<id>>"),
}


def advantages(side: Contender, other: Contender, code: str) -> Iterator[Advantage]:
    for rule, pattern in _BLEMISHES.items():
        ours, theirs = _found(pattern, side, code), _found(pattern, other, code)
        if len(theirs) > len(ours):
            example = next((text for text in theirs if text not in ours), theirs[0])
            yield Advantage(finding(rule, example=example), _weight(rule, side, other))


def _weight(rule: str, side: Contender, flawed: Contender) -> Weight:
    # A flaw in a deliberate error is a small thing beside an accident or a kernel's error.
    is_from_below = side.origin == "below" and flawed.origin != "below"
    if rule == "unfilled-template" and side.origin != "accident" and not is_from_below:
        return Weight.GRAVE
    return Weight.SLIGHT if is_rewritten(side.gist, flawed.gist) else Weight.PLAIN


def _found(pattern: re.Pattern[str], side: Contender, code: str) -> list[str]:
    """A template that stands in the script is the user's own text, rightly echoed."""
    found = dict.fromkeys(match[0] for match in pattern.finditer(side.gist))
    return [text for text in found if text[0] not in "%{" or text not in code]
