"""The Python files that a path stands for, each with the package that it belongs to."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from errdiff.messages.lint.linter import SourceFile
from errdiff.messages.statements.package import is_counted

# What a checkout holds beside its own source. A package may have such a name, too.
_NO_SOURCE = {"build", "dist", "node_modules", "site-packages", "test", "__pycache__"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PROJECT_MARKS = ("pyproject.toml", "setup.py", ".git")


def files_at(path: Path, labels_from: Path | None = None) -> list[SourceFile]:
    """A file that is named is always taken. In a folder, tests and environments are not."""
    paths = sorted(_walk(path)) if path.is_dir() else [path]
    return [_located(each, labels_from) for each in paths]


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        is_package = "__init__.py" in names
        folders[:] = [name for name in folders if _is_source(Path(folder, name), is_package)]
        paths = (Path(folder, name) for name in names)
        yield from (p for p in paths if is_counted(p.relative_to(top).as_posix()) and _is_file(p))


def _is_file(path: Path) -> bool:
    """A broken link is kept, so that it is named as skipped. Reading a pipe would never end."""
    return path.is_file() or not path.exists()


def _is_source(folder: Path, is_in_package: bool) -> bool:
    if folder.name.startswith(".") or any((folder / m).exists() for m in _ENVIRONMENT_MARKS):
        return False
    return is_in_package or folder.name not in _NO_SOURCE or (folder / "__init__.py").exists()


def _located(path: Path, labels_from: Path | None) -> SourceFile:
    full = Path(os.path.abspath(path))
    root = _import_root(full.parent)
    base = labels_from or Path.cwd()
    label = full.relative_to(base) if full.is_relative_to(base) else path
    return SourceFile(label.as_posix(), root, full.relative_to(root).as_posix())


@cache
def _import_root(folder: Path) -> Path:
    """The folder above the outermost package. Those between may lack an `__init__.py`."""
    root = folder
    for each in [folder, *folder.parents]:
        if each.name == "site-packages":
            return each
        if (each / "__init__.py").exists() and each.name.isidentifier():
            root = each.parent
        elif not each.name.isidentifier() or any((each / m).exists() for m in _PROJECT_MARKS):
            break
    return root
