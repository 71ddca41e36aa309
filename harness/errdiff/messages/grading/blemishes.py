"""Places where a message was meant to say something, and doesn't."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, prose_of
from errdiff.model.finding import finding
from errdiff.model.result import Diagnostic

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
    "none-as-name": re.compile(rf"""(?i:\b{_NAMED}) (['"`])None\1|\b(?:named|with name) None\b"""),
    # One that is labelled as an id stands in for nothing.
    "bare-object-id": re.compile(r"(?<![\w/])(?<!id=)(?<!id': )<id>|<[\w.]+ object at 0x<id>>"),
}


def advantages(ours: Diagnostic, theirs: Diagnostic, code: str) -> Iterator[Advantage]:
    our_prose, their_prose = prose_of(ours), prose_of(theirs)
    for rule, pattern in _BLEMISHES.items():
        example = _first(pattern, their_prose, code)
        if example and not _first(pattern, our_prose, code):
            yield Advantage(finding(rule, example=example))


def _first(pattern: re.Pattern[str], prose: str, code: str) -> str | None:
    """A template that stands in the script is the user's own text, rightly echoed."""
    found = (match[0] for match in pattern.finditer(prose))
    return next((text for text in found if text[0] not in "%{" or text not in code), None)
