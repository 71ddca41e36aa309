"""A script's text, its statements, and the comments that mark them."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from errdiff.support.errors import UsageError
from errdiff.support.files import read_bytes

CELL_MARK = "# %% "  # before the name of a notebook's cell

_CELL = re.compile(rf"(?m)^{CELL_MARK}(cell \d.*)")
_FAILS_HERE = re.compile(r"#\s*fails here(?::\s*([\w.-]+))?", re.IGNORECASE)
_MISTAKE_HERE = re.compile(r"#\s*mistake here", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the header of a compound one."""

    lines: range
    text: str  # on one line, without comments
    comments: str


@dataclass(frozen=True)
class Script:
    name: str
    code: str

    @cached_property
    def statements(self) -> list[Statement]:
        try:
            return list(_logical_lines(self.code))
        except (tokenize.TokenError, SyntaxError):  # the mistake may be the syntax
            parts = (line.partition("#") for line in self.code.split("\n"))
            return [
                Statement(range(number, number + 1), text.strip(), sign + comment)
                for number, (text, sign, comment) in enumerate(parts, 1)
                if text.strip()
            ]

    def encoded(self) -> bytes:
        """In the encoding that it declares."""
        encoding, _ = tokenize.detect_encoding(io.BytesIO(self.code.encode()).readline)
        return self.code.encode(encoding)

    def tree(self) -> ast.Module | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.code)
        except (SyntaxError, ValueError, RecursionError):
            return None

    def syntax_error(self) -> SyntaxError | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(self.code, self.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError) as error:
            return SyntaxError(str(error))
        return None

    def cell_at(self, line: int) -> str | None:
        """In a script that was a notebook."""
        marks: list[str] = _CELL.findall("\n".join(self.code.split("\n")[:line]))
        return marks[-1] if marks else None

    def statement_at(self, line: int) -> Statement | None:
        return next((statement for statement in self.statements if line in statement.lines), None)

    def fails_here(self, name: str | None = None) -> list[Statement]:
        """The statements marked `# fails here`, or `# fails here: NAME`."""
        return [s for s in self.statements if (name or "") in _FAILS_HERE.findall(s.comments)]

    @property
    def marker_names(self) -> set[str]:
        return {name for s in self.statements for name in _FAILS_HERE.findall(s.comments)}

    @property
    def mistakes(self) -> list[Statement]:
        return [s for s in self.statements if _MISTAKE_HERE.search(s.comments)]

    @property
    def failures(self) -> list[Statement]:
        """Those marked `# fails here`, under any name."""
        return [s for s in self.statements if _FAILS_HERE.search(s.comments)]

    @property
    def marked(self) -> list[Statement]:
        return [*self.mistakes, *self.failures]


def is_import(statement: str) -> bool:
    return statement.startswith(("import ", "from "))


def _logical_lines(code: str) -> Iterator[Statement]:
    """A comment on a line of its own belongs to the statement below it."""
    rows = code.split("\n")
    first, comments = 0, ""
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        row, column = token.start
        if token.type == tokenize.COMMENT:
            comments += token.string + "\n"
            rows[row - 1] = rows[row - 1][:column]
        elif token.type == tokenize.NEWLINE and first:
            text = " ".join(" ".join(rows[first - 1 : row]).split())
            yield Statement(range(first, row + 1), text, comments)
            first, comments = 0, ""
        elif token.string.strip():
            first = first or row


def load_script(path: Path) -> Script:
    data = read_bytes(path)
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        code = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except (SyntaxError, UnicodeDecodeError):
        raise UsageError(
            f"{path} isn't UTF-8, so Python can't run it", "save it as UTF-8"
        ) from None
    return Script(path.name, code)
