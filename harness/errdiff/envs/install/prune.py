"""Giving disk space back."""

from collections.abc import Sequence
from pathlib import Path

from errdiff.envs.environment import Locked
from errdiff.envs.install import store
from errdiff.envs.install.build import folder_of
from errdiff.support import paths
from errdiff.support.hashing import digest

_BUILT = ("envs", "compiled", "pythons", "layers", "sources")
_RESULTS = ("results", "trials")  # earlier releases left theirs in the second


def prune(kept: Sequence[Locked], *, everything: bool = False) -> list[Path]:
    """Remove every build but those of `kept`. Only errdiff's own folders are touched."""
    cache = paths.cache()
    wanted = {folder_of(environment.name, environment.lock).name for environment in kept}
    wanted |= {digest(environment.lock.conda) for environment in kept}
    folders = [folder for kind in _BUILT for folder in sorted((cache / kind).glob("*"))]
    if everything:
        folders += [*sorted((cache / "downloads").glob("*")), *(cache / name for name in _RESULTS)]
    stale = [folder for folder in folders if folder.is_dir() and folder.name not in wanted]
    for folder in stale:
        with store.exclusive(folder, folder.name):
            store.remove(folder)
    return stale
