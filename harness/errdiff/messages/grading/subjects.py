"""Whether a message names the argument at fault, the function, and what the user named."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from errdiff.messages.grading.advice import without_remedies
from errdiff.messages.grading.demands import DEMAND
from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.facts import DTYPE
from errdiff.messages.grading.gist import mentions, says_all_of, stems, without_reprs
from errdiff.messages.grading.written import Written
from errdiff.model.finding import finding

_NAME = r"""[`'"]([A-Za-z_]\w*)[`'"]"""
_BLAMED = re.compile(
    rf"(?i:argument|parameter|keyword)s?:? {_NAME}|{_NAME} (?:arg|parameter)"
    rf"|(?:Expected|value for|[Ii]nvalid) `(\w+)`|`(\w+)` (?:must|should|cannot|has to|needs)"
)
_BUILT_IN = ("int", "float", "str", "bool", "list", "tuple", "dict", "object")  # named as types
_WORDS_AROUND_A_NAME = 1
_REPORTED = re.compile(r"(?:[Rr]eceived|[Gg]ot):? `?([A-Za-z_]\w*)=")


def advantages(side: Contender, other: Contender, user: Written) -> Iterator[Advantage]:
    def surplus(named: Callable[[str], list[str]]) -> list[str]:
        """Where each side names something that the other doesn't, that is a rewording."""
        ours, theirs = (
            [name for name in dict.fromkeys(named(one.gist)) if not mentions(name, two.prose)]
            for one, two in ((side, other), (other, side))
        )
        return [] if theirs else ours

    def keywords(gist: str) -> list[str]:
        return _standing_out(user.keywords, without_reprs(gist))

    is_addition = says_all_of(side.gist, other.gist)
    if arguments := surplus(keywords):
        yield _advantage("argument", arguments, Weight.PLAIN)
    elif not keywords(other.gist) and (arguments := surplus(_arguments)):
        is_first = _blamed(side.gist) and not _arguments(other.gist)
        # A name that the user didn't write may be an inner function's, unless a rule goes with it.
        is_plain = is_first and (is_addition or DEMAND.search(side.gist))
        yield _advantage("argument", arguments, Weight.PLAIN if is_plain else Weight.SLIGHT)
    names = tuple(n for n in user.names if n not in user.passed and not DTYPE.fullmatch(n))
    if chosen := surplus(partial(_standing_out, names)):
        is_first = not _standing_out(names, other.gist)
        yield _advantage("name", chosen, Weight.PLAIN if is_first or is_addition else Weight.SLIGHT)
    callees = tuple(name for name in user.callees if name not in (*chosen, *_BUILT_IN))
    # A function in a remedy is one to call next, though it may share the name of the one called.
    if functions := surplus(lambda gist: _standing_out(callees, without_remedies(gist))):
        # The traceback shows it anyway, so it counts only where the edit did little else.
        besides = stems(side.gist) - stems(other.gist) - stems(" ".join(functions))
        is_the_point = is_addition and len(besides) <= _WORDS_AROUND_A_NAME
        yield _advantage("function", functions, Weight.PLAIN if is_the_point else Weight.SLIGHT)


def _advantage(kind: str, names: list[str], weight: Weight) -> Advantage:
    return Advantage(finding("names", kind=kind, facts=names), weight)


def _blamed(gist: str) -> list[str]:
    return ["".join(groups) for groups in _BLAMED.findall(gist)[:50]]


def _arguments(gist: str) -> list[str]:
    return [*_blamed(gist), *_REPORTED.findall(gist)[:50]]


def _standing_out(names: tuple[str, ...], gist: str) -> list[str]:
    """A name that could be an English word counts only where it is set apart, or is the subject."""

    def stands_out(name: str) -> bool:
        word = re.escape(name)
        if not ((name.isalpha() and name[1:].islower()) or len(name) == 1):
            return mentions(name, gist)
        quoted = rf"""(?<!attribute )[`'"]{word}(?::\d|\(\))?[`'"]|\b{word}(?:=|\(\))"""
        return bool(
            re.search(rf"{quoted}|^{word}(?::| [a-z]+s | must| should| cannot)", gist, re.M)
        )

    return [name for name in names if name.lower() in gist.lower() and stands_out(name)]
