"""Applying the rules to files."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from errdiff.messages.lint.defect import Defect, Linted
from errdiff.messages.lint.finder import messages_in
from errdiff.messages.lint.library import Library
from errdiff.messages.lint.message import Message
from errdiff.messages.lint.module import Module
from errdiff.messages.lint.rules import RULES
from errdiff.messages.statements.package import without_collection
from errdiff.messages.statements.statement import Unread

_SILENCE = re.compile(r"#\s*errdiff:\s*ignore\b(?:\s*\[([^\]]*)\])?")


class SourceFile(NamedTuple):
    label: str  # what its defects call it
    root: Path  # the folder on the import path
    name: str  # below `root`

    @property
    def path(self) -> Path:
        return self.root / self.name

    @property
    def package(self) -> str:
        return self.name.partition("/")[0].removesuffix(".py")


def lint_files(files: Sequence[SourceFile], rules: Collection[str]) -> Linted:
    libraries = {key: Library(*key) for key in {(file.root, file.package) for file in files}}
    defects: list[Defect] = []
    unread = []
    # Python warns of an invalid escape, for one.
    with without_collection(), warnings.catch_warnings(action="ignore"):
        for file in files:
            try:
                defects += _defects_in(file, libraries[file.root, file.package], rules)
            except OSError as error:
                unread.append(Unread(file.label, error.strerror or type(error).__name__))
            except SyntaxError as error:
                unread.append(Unread(file.label, error.msg, error.lineno or None))
            except (ValueError, LookupError, RecursionError, MemoryError) as error:
                unread.append(Unread(file.label, str(error) or type(error).__name__))
    return Linted(defects, unread, len(files) - len(unread))


def _defects_in(file: SourceFile, library: Library, rules: Collection[str]) -> list[Defect]:
    # A constant may serve several statements, and is reported once.
    found: dict[tuple[str, int, str], Defect] = {}
    for message in messages_in(Module.parsed(file.name, file.path.read_bytes()), library):
        for defect in _defects_of(message, file.label, rules):
            found.setdefault((defect.rule, defect.line, defect.subject), defect)
    return list(found.values())


def _defects_of(message: Message, file: str, rules: Collection[str]) -> Iterator[Defect]:
    for rule in rules:
        for flaw in RULES[rule](message):
            if not _is_silenced(message, rule, flaw.line):
                yield Defect(
                    rule=rule,
                    problem=flaw.problem,
                    file=file,
                    line=flaw.line,
                    function=message.scope.name,
                    exception=message.exception,
                    wording=message.wording,
                    subject=flaw.subject,
                    detail=flaw.detail,
                )


def _is_silenced(message: Message, rule: str, line: int) -> bool:
    lines, statement = message.scope.module.lines, message.statement
    for text in [lines[line - 1], *lines[statement.lineno - 1 : statement.end_lineno]]:
        found = _SILENCE.search(text)
        if found and (found[1] is None or rule in re.split(r"[\s,]+", found[1])):
            return True
    return False
