"""Writing `snapshots.toml`. Apart from reading it, since tomlkit is slow to import."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import tomlkit
from tomlkit.exceptions import InvalidStringError

from errdiff.corpus import snapshots
from errdiff.corpus.snapshots import environment_of
from errdiff.model.result import Diagnostic
from errdiff.support.files import replace_text

_HEADING = "# Written by `errdiff bless`. Read its diff; don't edit it."


def write_snapshots(folder: Path, found: Mapping[str, Diagnostic], order: Sequence[str]) -> None:
    """`order` names the environments, oldest first, so that the file reads as a history."""
    rank = {name: index for index, name in enumerate(order)}
    entries: dict[Diagnostic, list[str]] = {}
    for name in sorted(found, key=lambda k: (rank.get(environment_of(k), len(rank)), k)):
        entries.setdefault(found[name], []).append(name)

    tables = [{"envs": names, **_fields(diagnostic)} for diagnostic, names in entries.items()]
    text = tomlkit.dumps({"format": snapshots.FORMAT, "snapshot": tables})
    replace_text(folder / snapshots.FILE_NAME, f"{_HEADING}\n{text}")


def _fields(diagnostic: Diagnostic) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name in snapshots.FIELDS:
        value = getattr(diagnostic, name)
        if isinstance(value, str):
            fields[name] = _readable(value)
        elif value:
            lines = fields[name] = tomlkit.array().multiline(True)
            lines.extend(map(_readable, value))
    return fields


def _readable(text: str) -> object:
    """As a TOML literal where that spares escapes, since people read these in diffs."""
    if re.search(r'["\\\n]', text) and "\r" not in text:
        with contextlib.suppress(InvalidStringError):
            literal = tomlkit.string(text, literal=True, multiline=True)
            # Several lines read best when the first starts a line of its own.
            return tomlkit.value(f"'''\n{text}'''") if "\n" in text else literal
    return text
