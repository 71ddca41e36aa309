"""`snapshots.toml`: a case's diagnostic in each locked environment, equal ones sharing an entry."""

from pathlib import Path

from msgspec import Struct

from errdiff.model.result import Diagnostic
from errdiff.support.errors import UsageError
from errdiff.support.files import read_toml

FILE_NAME = "snapshots.toml"
FORMAT = 1
FIELDS = ("outcome", "type", "statement", "message", "chain", "output")
_CURE = "restore it, or delete it and run `errdiff bless`"

Snapshots = dict[str, Diagnostic]  # by `key`


class _Entry(Diagnostic, frozen=True, kw_only=True, forbid_unknown_fields=True):
    envs: list[str] | str


class _File(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    snapshot: list[_Entry] = []


def key(environment: str, device: str | None) -> str:
    return environment if device in ("cpu", None) else f"{environment}:{device}"


def environment_of(snapshot_key: str) -> str:
    return snapshot_key.partition(":")[0]


def expected(snapshots: Snapshots, environment: str, device: str | None) -> Diagnostic | None:
    """A GPU falls back on the CPU's entry."""
    return snapshots.get(key(environment, device)) or snapshots.get(environment)


def read(folder: Path) -> Snapshots:
    path = folder / FILE_NAME
    snapshots: Snapshots = {}
    for entry in read_toml(path, _File, _CURE, FORMAT).snapshot if path.exists() else ():
        diagnostic = Diagnostic(**{name: getattr(entry, name) for name in FIELDS})
        for name in [entry.envs] if isinstance(entry.envs, str) else entry.envs:
            if snapshots.setdefault(name, diagnostic) != diagnostic:
                raise UsageError(f"{path} has two entries for {name}", f"{_CURE}")
    return snapshots
