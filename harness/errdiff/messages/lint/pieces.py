"""A text as the literals that were typed and the values between them.

The parser joins adjacent literals, so their seams and prefixes are read from the source again.
"""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from errdiff.messages.lint.module import Module
from errdiff.messages.lint.names import last_name
from errdiff.messages.lint.variables import TRANSPARENT, Origins

VALUE = "\N{OBJECT REPLACEMENT CHARACTER}"  # the text of a piece that is a value
PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[-+#0]*\d*(?:\.\d+)?[sdrifgex]")

_BRACE_FIELD = re.compile(r"(?<!\{)\{[^{}]*\}")
_VERSIONS_LIMIT = 16
_PLAIN_LINE = re.compile(r"""\s*([fF]?(?:"[^"]*"|'[^']*'))\s*""")


class Piece(NamedTuple):
    text: str
    line: int = 0
    value: ast.expr | None = None  # None for words, and for a field of `%` or `format`
    literal: tuple[ast.expr, int] | None = None  # the run of adjacent literals, and which of them
    filled: str = ""  # has `{` or `%` if that kind of field was filled, so what is left is meant


Version = tuple[Piece, ...]  # one of the texts that branches may give


@dataclass
class PieceReader:
    module: Module
    origins: Origins
    _literals: dict[ast.expr, Version] = field(default_factory=dict)

    def resolved(self, node: ast.expr) -> ast.expr:
        while node in self.origins:
            node = self.origins[node]
        return node

    def versions(self, used: ast.expr) -> list[Version]:
        match node := self.resolved(used):
            case ast.Constant(value=str()) | ast.JoinedStr():
                if node not in self._literals:
                    self._literals[node] = tuple(self._typed(node))
                return [self._literals[node]]
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                return _in_a_row([self.versions(left), self.versions(right)])
            case ast.BinOp(op=ast.Mod(), left=left):
                return [filled(each, "%") for each in self.versions(left)]
            case ast.IfExp(body=one, orelse=other) | ast.BoolOp(values=[one, other]):
                return [*self.versions(one), *self.versions(other)][:_VERSIONS_LIMIT]
            case ast.Call(func=ast.Attribute(value=left, attr="format" | "format_map")):
                return [filled(each, "{") for each in self.versions(left)]
            case ast.Call(func=ast.Attribute(value=inner, attr="strip" | "lstrip" | "rstrip")):
                return self.versions(inner)
            case ast.Call(func=ast.Attribute(value=between, attr="join"), args=[listed]):
                if items := self.items(listed):
                    parts = [part for item in items for part in (between, item)][1:]
                    return _in_a_row(map(self.versions, parts))
            case ast.Call(func=called, args=[inner]) if last_name(called) in TRANSPARENT:
                return self.versions(inner)
        return [(Piece(VALUE, value=used),)]

    def items(self, listed: ast.expr) -> list[ast.expr]:
        match self.resolved(listed):
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return items
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                return [*(self.items(left) or [left]), *(self.items(right) or [right])]
            case ast.IfExp(body=longest):
                return self.items(longest)
        return []

    def _typed(self, node: ast.Constant | ast.JoinedStr) -> Iterator[Piece]:
        # The tree's own values, since `origins` knows only those.
        values = (v for v in getattr(node, "values", ()) if isinstance(v, ast.FormattedValue))
        for index, (offset, literal) in enumerate(_literals_in(self.module.source_of(node), node)):
            line, place = node.lineno + offset, (node, index)
            is_f_string = isinstance(literal, ast.JoinedStr)
            for part in literal.values if isinstance(literal, ast.JoinedStr) else [literal]:
                if not isinstance(part, ast.Constant):
                    yield Piece(VALUE, line, next(values).value, place)
                elif part.value:
                    yield Piece(str(part.value), line, None, place, "{" * is_f_string)


def text_of(version: Version) -> str:
    return "".join(piece.text for piece in version)


def filled(version: Version, mark: str) -> Version:
    """With its fields of that kind, `%` or `{`, as values."""
    pattern = PERCENT_FIELD if mark == "%" else _BRACE_FIELD
    return tuple(
        piece._replace(text=text, filled=piece.filled + mark)
        for piece in version
        for text in re.split(f"({VALUE})", pattern.sub(VALUE, piece.text))
        if text
    )


def _in_a_row(parts: Iterable[list[Version]]) -> list[Version]:
    return [sum(row, ()) for row in islice(product(*parts), _VERSIONS_LIMIT)]


def _literals_in(source: str, whole: ast.expr) -> list[tuple[int, ast.expr]]:
    """Each with the number of lines before it."""
    try:
        tokens = list(_tokens(source))
        if len(tokens) > 1:
            return [(offset, _parsed(token)) for offset, token in tokens]
    except (SyntaxError, ValueError, tokenize.TokenError):
        pass
    return [(0, whole)]


def _parsed(token: str) -> ast.expr:
    if token[0] in "\"'" and token[1] != token[0] and "\\" not in token:
        return ast.Constant(token[1:-1])
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(token, mode="eval").body


def _tokens(source: str) -> Iterator[tuple[int, str]]:
    plain = list(map(_PLAIN_LINE.fullmatch, source.split("\n")))
    if all(plain):  # the usual layout, for which `tokenize` is too slow
        yield from enumerate(line[1] for line in plain if line)
        return
    lines = f"({source})".split("\n")
    opened: list[tuple[int, int]] = []  # from Python 3.12 on, an f-string is many tokens
    for token in tokenize.generate_tokens(io.StringIO(f"({source})").readline):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "FSTRING_START"):
            opened.append(token.start)
        if kind in ("STRING", "FSTRING_END"):
            row, column = opened.pop()
            if not opened:
                span = [*lines[row - 1 : token.end[0] - 1], lines[token.end[0] - 1][: token.end[1]]]
                yield row - 1, "\n".join(span)[column:]
