"""The file in which a maintainer says that a change is intended."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from errdiff.messages.changes import Change
from errdiff.messages.comparison import Comparison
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


class _Entry(Struct):
    """Only `digests` decide. The rest is for whoever reviews the file."""

    digests: list[str]
    seen_in: str = ""
    before: str = ""
    after: str = ""


class _File(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    accepted: list[_Entry] = []


def read(path: Path) -> set[str]:
    if not path.exists():
        raise UsageError(f"There is no file {path}", "check the path, or add `--accept` to make it")
    file = read_toml(path, _File, _CURE, FORMAT)
    return {each for entry in file.accepted for each in entry.digests}


def set_aside(comparison: Comparison, digests: set[str]) -> None:
    """Move the regressions that `digests` cover wholly from its changes to those accepted."""
    for change in list(comparison.changes):
        if change.is_regression and digests.issuperset(_digests(change)):
            comparison.changes.remove(change)
            comparison.accepted.append(change)


def record(path: Path, changes: Sequence[Change]) -> set[str]:
    """Add to the file, and keep its comments. Returns all that it then accepts."""
    import tomlkit  # which is slow to import

    with locks.in_turn(path):
        known = read(path) if path.exists() else set()
        document = tomlkit.parse(read_text(path) if path.exists() else f"# {_HEADING}\n")
        document.setdefault("format", FORMAT)
        for change in changes:
            if new := sorted(_digests(change) - known):
                known.update(new)
                entry = _Entry(new, change.case, _lead(change.before), _lead(change.after))
                document.setdefault("accepted", tomlkit.aot()).append(msgspec.to_builtins(entry))
        replace_text(path, tomlkit.dumps(document))
    return known


def _digests(change: Change) -> set[str]:
    """Of both sides' words, and not of who saw them: a test may be renamed or copied."""
    return {
        digest([_words(each.before), _words(each.after), each.script], 12)
        for each in (change, *change.also)
    }


def _words(diagnostic: Diagnostic) -> list[str | None]:
    return [diagnostic.outcome, diagnostic.type, diagnostic.text]


def _lead(diagnostic: Diagnostic) -> str:
    words = " ".join(diagnostic.text.split())
    return ": ".join(filter(None, [diagnostic.type or diagnostic.outcome, words]))[:_SHOWN]
