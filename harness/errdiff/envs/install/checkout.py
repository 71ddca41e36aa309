"""Copies of checkouts and archives, named by their content.

Installers cache a build by its path and leave stale files in the tree that they build. A copy that
never changes can't be served stale, and the user's own tree stays clean.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from errdiff.envs.install import store
from errdiff.support import paths
from errdiff.support.hashing import digest, file_digest

_LEFTOVERS_AT_TOP = ("build", "dist", "node_modules")


def frozen_copy(source: Path) -> Path:
    """`source` as it is now, uncommitted edits and new files included."""
    top, is_folder = (source, True) if source.is_dir() else (source.parent, False)
    names = sorted(source_files(source)) if is_folder else [source.name]
    # Many libraries take their version from git.
    version = _git(source, "describe", "--tags", "--always", "--long") if is_folder else None
    contents = [(name, file_digest(top / name)) for name in names]
    folder = paths.cache() / "sources" / digest([version, contents], 32)

    def fill(downloads: Path) -> None:
        folder.mkdir()
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(top / name, folder / name)
        if version and (repository := _git(source, "rev-parse", "--absolute-git-dir")):
            (folder / ".git").write_text(f"gitdir: {repository}")

    store.ensure(folder, str(source), fill, is_compared=True)
    return folder if is_folder else folder / source.name


def source_files(top: Path) -> Iterator[str]:
    listed = _git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    if listed is None:
        yield from _walk(top)
        return
    for name in set(listed.split("\0")) - {""}:
        if (top / name).is_file():
            yield name
        elif (top / name).is_dir():  # a submodule, or a link
            yield from (os.path.join(name, inner) for inner in source_files(top / name))


def _walk(top: Path) -> Iterator[str]:
    for parent, children, files in os.walk(top):
        children[:] = [name for name in children if not _is_leftover(Path(parent, name), top)]
        paths = (Path(parent, name) for name in files if name != ".git")
        yield from (str(path.relative_to(top)) for path in paths if path.is_file())


def _is_leftover(folder: Path, top: Path) -> bool:
    return (
        folder.name.startswith((".", "__pycache__"))
        or folder.name.endswith(".egg-info")
        or (folder.parent == top and folder.name in _LEFTOVERS_AT_TOP)
        or (folder / "pyvenv.cfg").exists()
        or folder == paths.cache()
    )


def _git(top: Path, *arguments: str) -> str | None:
    """None unless `top` is the top of a working repository."""
    if not (top / ".git").exists() or not shutil.which("git"):
        return None
    finished = subprocess.run(["git", "-C", top, *arguments], capture_output=True)
    return None if finished.returncode else os.fsdecode(finished.stdout)
