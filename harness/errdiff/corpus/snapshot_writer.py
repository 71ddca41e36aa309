"""Writing `snapshots.toml`. Apart from reading it, since tomlkit is slow to import."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import tomlkit
from tomlkit.exceptions import InvalidStringError

from errdiff.corpus import snapshots
from errdiff.corpus.snapshots import Snapshot, environment_of
from errdiff.model.observation import LATEST_READING
from errdiff.model.result import Diagnostic
from errdiff.support.files import replace_text

_HEADING = "# Written by `errdiff bless`. Read its diff; don't edit it."


def write_snapshots(
    folder: Path, found: Mapping[str, Snapshot | Diagnostic], order: Sequence[str]
) -> None:
    """`order` names the environments, oldest first, so that the file reads as a history."""
    rank = {name: index for index, name in enumerate(order)}
    entries: dict[Snapshot, list[str]] = {}
    for name in sorted(found, key=lambda k: (rank.get(environment_of(k), len(rank)), k)):
        each = found[name]
        snapshot = Snapshot(each) if isinstance(each, Diagnostic) else each
        entries.setdefault(snapshot, []).append(name)

    tables = [{"envs": names, **_fields(snapshot)} for snapshot, names in entries.items()]
    text = tomlkit.dumps({"format": snapshots.FORMAT, "snapshot": tables})
    replace_text(folder / snapshots.FILE_NAME, f"{_HEADING}\n{text}")


def _fields(snapshot: Snapshot) -> dict[str, object]:
    diagnostic, reading = snapshot
    fields: dict[str, object] = {} if reading == LATEST_READING else {"reading": reading}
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
