"""Saying what a run will download, before it does."""

from collections.abc import Iterable

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment, Locked, foundation
from errdiff.envs.install import store
from errdiff.envs.install.build import folder_of
from errdiff.execution.runners import caches
from errdiff.execution.settings import Settings
from errdiff.support import paths, progress
from errdiff.support.plural import plural


def announce(
    environments: Iterable[Environment], cases: Iterable[Case], settings: Settings
) -> None:
    if settings.runner != "local":  # the engine has its own store, and says what it builds
        return
    needed = {base.name: base for base in map(foundation, environments) if isinstance(base, Locked)}
    downloading = {case.id for case in cases if case.needs("network")}
    unbuilt = [e for e in needed.values() if not store.is_built(folder_of(e.name, e.lock))]
    if unbuilt:
        progress.say(
            f"This run first builds {plural(len(unbuilt), 'environment')} in {paths.cache()}"
            f"{_total(unbuilt)}: {', '.join(map(_with_size, unbuilt))}."
        )
    is_first = not any((paths.cache() / "downloads" / p.name).exists() for p in caches.DOWNLOADED)
    if downloading and is_first:
        progress.say(f"These download a model or data: {', '.join(sorted(downloading))}.")


def _total(environments: list[Locked]) -> str:
    """At most, since environments share packages."""
    sizes = [each.lock.megabytes for each in environments]
    if len(sizes) < 2 or None in sizes:
        return ""
    return f", from up to {sum(filter(None, sizes)) / 1000:.1f} GB of downloads"


def _with_size(environment: Locked) -> str:
    size = environment.lock.megabytes
    return f"{environment.name} ({size} MB)" if size else environment.name
