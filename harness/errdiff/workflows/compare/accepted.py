"""The file in which a maintainer says that a change is intended."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from errdiff.messages.changes import Change
from errdiff.messages.comparison import Comparison
from errdiff.messages.folding import folded, unfolded
from errdiff.model.result import Diagnostic
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.support.files import read_text, read_toml, replace_text
from errdiff.support.hashing import digest

DEFAULT_FILE = Path("errdiff-accepted.toml")
FORMAT = 1
_HEADING = "Intended changes, written by `errdiff compare --accept`. Delete any that you like."
_CURE = "mend it, or delete it and run `errdiff compare --accept`"
_SHOWN = 160  # characters of a message


class Entry(Struct):
    """Its digests decide. The rest is for whoever reviews the file."""

    digests: list[str]
    seen_in: str = ""
    before: str = ""
    after: str = ""


class _File(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    accepted: list[Entry] = []


def read(path: Path) -> list[Entry]:
    if not path.exists():
        raise UsageError(f"There is no file {path}", "check the path, or add `--accept` to make it")
    return read_toml(path, _File, _CURE, FORMAT).accepted


def set_aside(comparison: Comparison, entries: Sequence[Entry]) -> None:
    """Move the regressions that `entries` cover from its changes to those accepted."""
    known = _covered(entries, comparison.changes)
    remaining = []
    for change in comparison.changes:
        seen = unfolded(change)
        covered = [each for each in seen if each.is_regression and _digest(each) in known]
        comparison.accepted += folded(covered)
        remaining += folded(each for each in seen if each not in covered) if covered else [change]
    comparison.changes = remaining


def record(path: Path, changes: Sequence[Change]) -> list[Entry]:
    """Add to the file, and keep its comments. Returns all that it then accepts."""
    import tomlkit  # which is slow to import

    with locks.in_turn(path):
        entries = read(path) if path.exists() else []
        known = _covered(entries, changes)
        document = tomlkit.parse(read_text(path) if path.exists() else f"# {_HEADING}\n")
        document.setdefault("format", FORMAT)
        for change in changes:
            if new := sorted(set(map(_digest, unfolded(change))) - known):
                known.update(new)
                entries.append(Entry(new, change.case, _lead(change.before), _lead(change.after)))
                table = msgspec.to_builtins(entries[-1])
                document.setdefault("accepted", tomlkit.aot()).append(table)
        replace_text(path, tomlkit.dumps(document))
    return entries


def _covered(entries: Sequence[Entry], changes: Sequence[Change]) -> set[str]:
    """The first release's digests are of the words alone. Their place is that of `seen_in`."""
    known = {each for entry in entries for each in entry.digests}
    seen = [each for change in changes for each in unfolded(change)]
    for entry in entries:
        alike = [each for each in seen if digest(_what(each), 12) in entry.digests]
        there = {each.functions for each in alike if _owner(each.case) == _owner(entry.seen_in)}
        known |= {_digest(each) for each in alike if each.functions in there}
    return known


def _digest(change: Change) -> str:
    """Of the words and their place, and not of who saw them: a test may be renamed or copied."""
    statement = change.before.statement or change.after.statement
    return digest([*_what(change), change.functions, statement], 12)


def _what(change: Change) -> list[object]:
    return [_words(change.before), _words(change.after), change.script]


def _owner(case: str) -> str:
    """The test, or the file of a defect. Blocks and lines may be numbered anew."""
    return re.sub(r" \(block \d+\)$|:\d+$", "", case)


def _words(diagnostic: Diagnostic) -> list[str | None]:
    return [diagnostic.outcome, diagnostic.type, diagnostic.text]


def _lead(diagnostic: Diagnostic) -> str:
    words = " ".join(diagnostic.text.split())
    return ": ".join(filter(None, [diagnostic.type or diagnostic.outcome, words]))[:_SHOWN]
