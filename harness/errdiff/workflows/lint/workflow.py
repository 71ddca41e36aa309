"""Linting what the user named."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from errdiff.messages.lint.defect import Linted
from errdiff.messages.lint.linter import SourceFile
from errdiff.messages.lint.rules import RULES
from errdiff.messages.lint.spreading import lint
from errdiff.support import progress
from errdiff.support.errors import UsageError
from errdiff.support.files import did_you_mean
from errdiff.support.plural import plural
from errdiff.workflows.lint.files import files_at

_ARCHIVES = (".whl", ".gz", ".zip")
_QUICK_FILES = 200
_NEWER_VERSIONS = 8  # how far to look beyond errdiff's own Python


def rules_named(selected: Sequence[str], ignored: Sequence[str]) -> list[str]:
    for name in [*selected, *ignored]:
        if name not in RULES:
            raise UsageError(
                f"There is no rule `{name}`{did_you_mean(name, RULES)}",
                f"choose among {', '.join(RULES)}",
            )
    rules = [rule for rule in RULES if rule in (selected or RULES) and rule not in ignored]
    if not rules:
        raise UsageError("Every rule is ignored", "leave at least one")
    return rules


def lint_targets(
    targets: Sequence[str], rules: Sequence[str], python: Path | None, workers: int | None
) -> Linted:
    with tempfile.TemporaryDirectory(prefix="errdiff-") as scratch:
        files = {
            file.path: file
            for index, target in enumerate(targets)
            for file in _files_of(target, Path(scratch, str(index)))
        }
        if not files:
            raise UsageError(
                f"There is no Python file in {', '.join(targets)}, tests aside",
                "name a package's folder, a checkout or a file",
            )
        is_long = len(files) > _QUICK_FILES
        with progress.step(f"Reading {plural(len(files), 'file')}") if is_long else nullcontext():
            return lint(list(files.values()), rules, [python] if python else _newer(), workers)


def _files_of(target: str, scratch: Path) -> list[SourceFile]:
    path = Path(os.path.expanduser(target))
    if target and os.path.exists(path) and (path.is_dir() or not target.endswith(_ARCHIVES)):
        return files_at(path)
    # Imported late, since an index's client takes longer to load than a few files take to lint.
    from errdiff.workflows.lint.release import unpacked_release

    top = unpacked_release(target, scratch)
    return files_at(top, labels_from=top)


def _newer() -> Iterator[Path]:
    """The Pythons on PATH that may know syntax that errdiff's own doesn't, the newest first."""
    own = sys.version_info.minor
    for minor in range(own + _NEWER_VERSIONS, own, -1):
        if found := shutil.which(f"python3.{minor}"):
            yield Path(found)
