"""What a message reports of this very run: shapes, values, dtypes, and what the user passed.

A fact counts when one side states it and the other doesn't mention it in any form. Where each side
has facts of a kind that the other lacks, that kind was only reworded.
"""

import re
from collections.abc import Callable, Iterator

from errdiff.libraries import BY_MODULE, wording
from errdiff.messages.grading.demands import DEMAND, shortened
from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.gist import mentions, says_all_of, without_reprs
from errdiff.messages.grading.origin import fixed_words
from errdiff.messages.grading.written import Written
from errdiff.model.finding import finding
from errdiff.model.result import RaiseSite

_SIZE = r"(?:-?\d+|None|\?)"
_SHAPE = re.compile(
    rf"(?<![\w\]])[(\[]{_SIZE}(?:(?:, ?{_SIZE})+,?|,)[)\]]|(?<![\w.])[1-9]\d*(?: ?x ?\d+)+\b"
    r"|(?<=[ft](?:16|32|64))\[\d+(?:,\d+)*\]"  # after its dtype
)
_RANGE = re.compile(
    r"\b(?:range|interval|between|in)(?: of)? [(\[][^()\[\]]{1,40}[)\]]|\([\d., ]+\) range"
)
_NUMBER = re.compile(r"(?<![\w.:/#%-])-?\d+(?:\.\d+)?(?![\w/]|\.\d)")
# Numbers that count the library's own things, or are no quantity at all.
_NUMBERED = ("line", "input", "output", "position", "step", "node", "version", "python", "errno")
_NO_QUANTITY = (
    rf"(?i:\b(?:{'|'.join([*_NUMBERED, 'at index', *BY_MODULE])}))[:#= ]{{1,3}}\d+(?:\.\d+)*",
    r"(?<=[\w\]])\[\d+\]",  # a subscript
    r"(?:^|(?<=[:.,;] )|(?<=or ))\(?\d\) |^\d\. ",  # the item of a list
    r"\[[-\d.\s]*\d\.[\s\]][-\d.\s]*",  # an array's contents
)
_NOT_A_VALUE = re.compile("|".join([*_NO_QUANTITY, *wording.BOOKKEEPING]), re.MULTILINE)
_WORKINGS = re.compile("|".join(wording.WORKINGS))
_IN_C = (("float32", r"\bfloat\b"), ("float64", r"\bdouble\b"))
DTYPE = re.compile(r"\b(?:b?float|u?int|complex)(?:8|16|32|64|128)\b")
_ANY_DTYPE = re.compile(rf"{DTYPE.pattern}|\bdtype[(=]")
_RECEIVED = re.compile(
    r"\b(?:got|received|found|you passed|but (?:is|was|has|they are|it \w+))\b"
    r"(?<!not found)(?<!be found)(?! (?:for|in|at)\b|\.):? ?.+",
    re.IGNORECASE,
)
_BETWEEN_SIZES = r"(?:,? ?(?:None, ?|\?, ?){0,8}(?<=[, ])| ?x ?| by )"
_BRACKETED = re.compile(r"\([^()]*\)|\w=\d+")  # a value within a rule: "the rank (3)"
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_POSITION = re.compile(r"(?i)\b(?:axis|dim|dimension) \d\b")  # a value only if the user passed it
_QUOTED = re.compile(
    r"""(?<!attribute )(?<!argument )(?<!argument: )(?<![\w'"])"""
    r"""['"]([\w./-]{2,80})(?:(?<!\.py):\d)?['"](?!: )"""
)
_LONG_LIST = re.compile(r"(?:'[\w./-]{1,80}', ){5,}'[\w./-]*'")  # of choices
_TYPE_OF_VALUE = re.compile(r"(?:(?:of|with) type|[Gg]ot) '?<class '[\w.]+'>")
_LIMIT = 50


def advantages(side: Contender, other: Contender, user: Written) -> Iterator[Advantage]:
    shapes = _surplus(_shapes, _mentions_shape, side, other)
    values = _surplus(_values, _mentions_value, side, other)
    echoes = _surplus(lambda one: _echoes(one, user), _reports_value, side, other)
    if shapes or len(values) > 1:  # these have the numbers already
        echoes = [literal for literal in echoes if not _NUMBER.fullmatch(literal)]
    received, also_received = _RECEIVED.search(side.gist), _RECEIVED.search(other.gist)
    reports_alone = bool(received and not also_received)
    # Beside a message that reports something too, one fact more is a detail.
    is_bare = not (also_received or _shapes(other) or _values(other) or _echoes(other, user))
    is_addition = says_all_of(side.gist, other.gist)
    in_words = without_reprs(side.gist)
    if is_bare and is_addition and values:
        values = [n for n in _numbers(_plain(side), side.site) if not _mentions_value(n, other)]
        values = list(dict.fromkeys(values))

    if shapes:
        is_first = not _shapes(other) and (len(_shapes(side)) > 1 or reports_alone)
        is_added = is_addition and any(shape in in_words for shape in shapes)
        yield _advantage("shape", shapes, is_bare or is_first or is_added)
    elif len(values) > 1:
        yield _advantage("value", values, is_addition or not (_values(other) or _shapes(other)))
    elif echoes:
        is_first = reports_alone and not _echoes(other, user)
        weight = Weight.PLAIN if is_bare or is_first else Weight.SLIGHT
        yield Advantage(finding("echo", facts=echoes), weight)
    elif received and is_bare and not _is_known(received[0], other):
        yield Advantage(finding("received", words=shortened(received[0])), Weight.PLAIN)
    elif is_addition and (quoted := _surplus(_quotations, _mentions_quotation, side, other)):
        if not set(quoted) & {*user.names, *user.keywords, *user.callees}:  # those count as names
            yield _advantage("value", quoted, is_plain=True)
    elif values:  # a lone number matters where it is all that the message reported
        is_stated = _has_number(values[0], _ASIDE.sub(" ", in_words))
        is_all = is_bare and is_addition and not re.search(r"\w=\S", other.gist)
        yield _advantage("value", values, is_stated and is_all)
    if dtypes := _surplus(lambda one: DTYPE.findall(_plain(one)), _mentions_dtype, side, other):
        is_added = is_addition and DTYPE.search(in_words) is not None
        yield _advantage("dtype", dtypes, is_added and not _ANY_DTYPE.search(other.gist))


def _surplus(
    stated: Callable[[Contender], list[str]],
    is_known: Callable[[str, Contender], bool],
    side: Contender,
    other: Contender,
) -> list[str]:
    ours, theirs = (
        [fact for fact in list(dict.fromkeys(stated(one)))[:_LIMIT] if not is_known(fact, two)]
        for one, two in ((side, other), (other, side))
    )
    return [] if theirs else ours


def _advantage(kind: str, facts: list[str], is_plain: bool) -> Advantage:
    weight = Weight.PLAIN if is_plain else Weight.SLIGHT
    return Advantage(finding("facts", kind=kind, facts=facts), weight)


def _quotations(side: Contender) -> list[str]:
    """Authors quote what they interpolate. A type beside a value is a detail."""
    text = DEMAND.sub(" ", _TYPE_OF_VALUE.sub(" ", without_reprs(_plain(side))))
    text = _LONG_LIST.sub(" ", text)
    fixed = fixed_words(side.site) if side.site else ""
    found = (word for word in _QUOTED.findall(text) if not DTYPE.fullmatch(word))
    return [word for word in found if word != "None" and word not in fixed]


def _mentions_quotation(word: str, other: Contender) -> bool:
    return mentions(word.rpartition(".")[2] or word, other.gist)


def _plain(side: Contender) -> str:
    return _RANGE.sub(" ", _WORKINGS.sub(" ", side.gist))


def _shapes(side: Contender) -> list[str]:
    return _SHAPE.findall(_plain(side))


def _values(side: Contender) -> list[str]:
    return _numbers(_POSITION.sub(" ", _plain(side)), side.site)


def _numbers(plain: str, site: RaiseSite | None = None) -> list[str]:
    """Not the numbers of its fixed words, nor those of the rule that it states."""
    fixed = _NUMBER.findall(fixed_words(site)) if site else []
    text = _NOT_A_VALUE.sub(" ", _SHAPE.sub(" ", without_reprs(plain)))
    reported = DEMAND.sub(lambda demand: " ".join(_BRACKETED.findall(demand[0])), text)
    return [number for number in _NUMBER.findall(reported) if number not in fixed]


def _echoes(side: Contender, user: Written) -> list[str]:
    numbers = {float(number) for number in _numbers(_plain(side), side.site)}

    def is_repeated(literal: str) -> bool:
        if _NUMBER.fullmatch(literal):
            return float(literal) in numbers
        return mentions(literal, side.gist) and not DTYPE.fullmatch(literal)

    return [literal for literal in user.passed if is_repeated(literal)]


def _is_known(report: str, other: Contender) -> bool:
    words = [word for word in re.findall(r"[\w.]*\w", report)[1:] if word != "instead"]
    return bool(words) and mentions(words[-1], other.gist)


def _mentions_shape(shape: str, other: Contender) -> bool:
    """In its order, since (2, 3) is not (3, 2). A size of None may be spelt in many ways."""
    sizes = _BETWEEN_SIZES.join(re.findall(r"\d+", shape)[:_LIMIT])
    return bool(re.search(rf"(?<![\d_.]){sizes}(?!\d)", other.gist))


def _mentions_value(value: str, other: Contender) -> bool:
    return _has_number(value, _NOT_A_VALUE.sub(" ", other.gist))


def _reports_value(literal: str, other: Contender) -> bool:
    """The 1 of "must be > 1" doesn't say that 1 was passed."""
    if not _NUMBER.fullmatch(literal):
        return mentions(literal, other.gist)
    return _has_number(literal, " ".join([*_numbers(_plain(other)), *_shapes(other)]))


def _has_number(number: str, text: str) -> bool:
    digits = re.escape(number.lstrip("-").removesuffix(".0"))
    return bool(re.search(rf"(?<![\d_]){digits}(?!\d)", text))


def _mentions_dtype(dtype: str, other: Contender) -> bool:
    spellings = [spelt for name, spelt in (*_IN_C, *wording.DTYPE_NAMES) if name == dtype]
    return bool(re.search("|".join([dtype, *spellings]), other.prose, re.IGNORECASE))
