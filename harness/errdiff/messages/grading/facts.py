"""Facts that a message states: shapes, values, dtypes, names, the argument at fault, a remedy.

A fact counts when one side plainly states it and the other doesn't mention it in any form. Where
each side has facts of a kind that the other lacks, that kind was only reworded.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from errdiff.corpus.script import Script
from errdiff.libraries import BY_MODULE, wording
from errdiff.messages.grading.evidence import Advantage, prose_of
from errdiff.messages.prose import prose_lines
from errdiff.model.finding import finding
from errdiff.model.result import Diagnostic

_SIZE = r"(?:-?\d+|None|\?)"
_SHAPE = re.compile(rf"(?<![\w\]])[(\[]{_SIZE}(?:(?:, ?{_SIZE})+,?|,)[)\]]")
_NUMBER = re.compile(r"(?<![\w.:/#%-])-?\d+(?:\.\d+)?(?![\w/]|\.\d)")
# Numbers that count the library's own things, or are no quantity at all.
_NUMBERED = ("line", "index", "input", "output", "position", "step", "node", "version", "python")
_NO_QUANTITY = (
    rf"(?i:\b(?:{'|'.join([*_NUMBERED, *BY_MODULE])}))[:# ]{{1,2}}\d+(?:\.\d+)*",
    r"(?<=[\w\]])\[\d+\]",  # a subscript
    r"\(\d\)|^\s*\d[.)] ",  # the item of a list
    r"https?://\S+",
)
_NOT_A_VALUE = re.compile("|".join([*_NO_QUANTITY, *wording.BOOKKEEPING]), re.MULTILINE)
_WORKINGS = re.compile("|".join(wording.WORKINGS))
_IN_C = (("float32", r"\bfloat\b"), ("float64", r"\bdouble\b"))
_DTYPE = re.compile(r"\b(?:b?float|u?int|complex)(?:8|16|32|64|128)\b")
_ARGUMENT = re.compile(
    r"""(?i:argument|parameter|keyword)s?:? [`'"](\w+)|[`'"](\w+)[`'"] (?:argument|parameter)"""
    r"|Received:? `?(\w+)="
)
_REMEDY = re.compile(
    r"(?i:\b(?:did you (?:mean|forget)|please (?!report|file|open|see)\w+|make sure|to fix this"
    r"|you (?:can|could|should|may (?:want|need)|might (?:want|need)|need to)|try \w+ing"
    r"|consider \w+ing)\b|\bhint:)|(?:^|(?<=[.;:?] ))(?i:use|pass|set|call|try|ensure|add) "
    r"(?!arguments|stack|failed|of )|\b(?:use|using|call|pass|do) (?=[^\n]{0,120}\binstead\.)",
    re.MULTILINE,
)
_CODE = re.compile(r"`([^`\n]{1,80})`|\b(\w{1,40}=[\w.]*\w)")


@dataclass(frozen=True)
class _Kind:
    id: str
    stated: Callable[[str], Iterable[str]]
    mentioned: Callable[[str, str], bool]
    belongs_first: bool = False  # in a dump below the first line, it is easily missed


def advantages(ours: Diagnostic, theirs: Diagnostic, script: Script) -> Iterator[Advantage]:
    our_prose, their_prose = prose_of(ours), prose_of(theirs)
    our_lead, their_lead = (next(prose_lines(prose), "") for prose in (our_prose, their_prose))
    for kind in _kinds(script):
        if facts := _surplus(kind, our_prose, their_prose):
            yield Advantage(finding("facts", kind=kind.id, facts=facts), weighty=False)
        elif kind.belongs_first and (facts := _surplus(kind, our_lead, their_lead)):
            yield Advantage(finding("leading-facts", kind=kind.id, facts=facts), weighty=False)
    if _REMEDY.search(our_prose) and not _REMEDY.search(their_prose):
        yield Advantage(finding("remedy"), weighty=False)


def _kinds(script: Script) -> list[_Kind]:
    tree = script.tree()
    nodes = list(ast.walk(tree)) if tree else []
    keywords = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
    names = {name for name in map(_users_name, nodes) if name} - keywords
    return [
        _Kind("shape", _shapes, _mentions_sizes, belongs_first=True),
        _Kind("value", _values, _mentions_sizes, belongs_first=True),
        _Kind("dtype", _dtypes, _mentions_dtype),
        _Kind("name", partial(_named, names), _mentions_word),
        _Kind("argument", partial(_arguments, keywords), _mentions_word),
        _Kind("suggestion", _suggestions, lambda fact, prose: fact in prose),
    ]


def _surplus(kind: _Kind, prose: str, other: str) -> list[str]:
    return [] if _only_in(kind, other, prose) else _only_in(kind, prose, other)


def _only_in(kind: _Kind, prose: str, other: str) -> list[str]:
    stated = list(dict.fromkeys(kind.stated(prose)))[:200]
    return [fact for fact in stated if not kind.mentioned(fact, other)]


def _users_name(node: ast.AST) -> str | None:
    match node:
        case ast.Constant(value=str(text)) if re.fullmatch(r"[A-Za-z_][\w./-]*", text):
            return None if _DTYPE.fullmatch(text) else text
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if not name.startswith("__"):
            return name
    return None


def _named(names: set[str], prose: str) -> list[str]:
    """A name that could be an English word counts only in quotes."""

    def stands_in_prose(name: str) -> bool:
        if (name.isalpha() and name[1:].islower()) or len(name) == 1:
            return bool(re.search(rf"""[`'"]{name}(?::\d)?[`'"]""", prose))
        return _mentions_word(name, prose)

    return sorted(filter(stands_in_prose, names))


def _arguments(keywords: set[str], prose: str) -> list[str]:
    announced = ["".join(groups) for groups in _ARGUMENT.findall(prose)]
    quoted = (k for k in keywords if re.search(rf"`{k}`|\b{k}=|(?<!attribute )'{k}'", prose))
    return [*announced, *sorted(quoted)]


def _shapes(prose: str) -> list[str]:
    return _SHAPE.findall(_WORKINGS.sub(" ", prose))


def _dtypes(prose: str) -> list[str]:
    return _DTYPE.findall(_WORKINGS.sub(" ", prose))


def _values(prose: str) -> list[str]:
    return _NUMBER.findall(_NOT_A_VALUE.sub(" ", _SHAPE.sub(" ", _WORKINGS.sub(" ", prose))))


def _suggestions(prose: str) -> list[str]:
    """The code that a remedy proposes."""
    found = filter(None, map(_REMEDY.search, re.split(r"(?<=[.?!]) +(?=[A-Z])|\n", prose)))
    return ["".join(groups) for m in found for groups in _CODE.findall(m.string, m.start())]


def _mentions_sizes(fact: str, prose: str) -> bool:
    sizes = re.findall(r"\d+(?:\.\d+)?", fact)
    return all(re.search(rf"(?<![\d_]){re.escape(size)}(?!\d)", prose) for size in sizes)


def _mentions_dtype(dtype: str, prose: str) -> bool:
    others = [other for name, other in (*_IN_C, *wording.DTYPE_NAMES) if name == dtype]
    return bool(re.search("|".join([dtype, *others]), prose, re.IGNORECASE))


def _mentions_word(word: str, prose: str) -> bool:
    return bool(re.search(rf"(?<![A-Za-z]){re.escape(word)}(?![A-Za-z])", prose))
