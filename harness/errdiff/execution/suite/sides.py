"""Making a side ready for the tests, and putting its library where the checkout has its own."""

import contextlib
import json
import os
import platform
import subprocess
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from errdiff.envs.environment import Environment, Overlay, variables_of
from errdiff.envs.fingerprint import fingerprint, stamp_of
from errdiff.envs.install.installation import installed
from errdiff.execution.runners import caches
from errdiff.execution.runners.supply import supply_pytest
from errdiff.execution.suite import variables
from errdiff.execution.suite.project import Staged, is_test
from errdiff.libraries.names import by_main_name
from errdiff.support import paths
from errdiff.support.errors import UnavailableError


@dataclass(frozen=True, kw_only=True)
class ReadySide:
    name: str
    python: Path
    variables: Mapping[str, str]
    places: Mapping[str, list[str]]  # where it has each of the library's modules
    caches: tuple[str, ...]  # of compiled code
    content: object  # for the key of its results; None if errdiff can't tell when that changes
    suspects: Collection[str] = ()  # the project's files that may be a library which no side has

    def with_library(self, names: Collection[str], suspects: Collection[str]) -> "ReadySide":
        return replace(self, places={name: self.places[name] for name in names}, suspects=suspects)


def make_ready(
    side: Environment,
    modules: Collection[str],
    home: Path,
    needs_xdist: bool,
    resources: contextlib.ExitStack,
) -> ReadySide:
    """`modules` may be the library's, and `home` is the user's own checkout."""
    installation = installed(side)
    wanted = "pytest-xdist" if needs_xdist else "pytest"
    lent, versions = None, None
    if wanted not in by_main_name(side.packages):
        folder = resources.enter_context(tempfile.TemporaryDirectory(prefix="errdiff-"))
        lent, versions = supply_pytest(side, Path(folder, "pytest"), wanted)
    compiled = caches.for_compiled(installation, resources)
    settings = variables.for_tests(side, installation, lent, compiled)
    places = _survey(side.name, installation.python, settings, modules)

    def is_in_checkout(place: str) -> bool:
        is_installed = "-packages" in place or Path(place).is_relative_to(paths.cache())
        return Path(place).is_relative_to(home) and not is_installed

    if isinstance(side, Overlay) and side.layers:  # its own code is what was laid over
        places = {name: [p for p in own if not is_in_checkout(p)] for name, own in places.items()}
    if any(is_in_checkout(place) for own in places.values() for place in own):
        settings["PYTHONDONTWRITEBYTECODE"] = "1"
    import_path = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    stamps = fingerprint(side), stamp_of(import_path)
    content = (
        None if None in stamps else [stamps, variables_of(side), versions, platform.platform()]
    )
    return ReadySide(
        name=side.name,
        python=installation.python,
        variables=settings,
        places=places,
        caches=(str(compiled),),
        content=content,
    )


def link_library(side: ReadySide, tests: Staged, copy: Path) -> dict[str, object]:
    """Returns what the probe has to know of it."""
    links: dict[str, str] = {}
    giving_way = {copy / name for name in tests.spare}

    def link(source: Path, target: Path) -> None:
        if target in giving_way:
            target.unlink()
        if not os.path.lexists(target):
            target.symlink_to(source)
            links[str(target)] = str(source)
        elif source.is_dir() and target.is_dir() and not target.is_symlink():
            for path in source.iterdir():
                # The tests that a side has installed are not those that are to be run.
                is_own_test = is_test(f"{path.name}/" if path.is_dir() else path.name, path)
                if path.name != "__pycache__" and not is_own_test:
                    link(path, target / path.name)

    forbidden = [copy / file for file in side.suspects]
    for name, parent in tests.parents.items():
        (copy / parent).mkdir(parents=True, exist_ok=True)
        for place in map(Path, side.places[name]):
            link(place, copy / parent / place.name)
        forbidden += [
            tests.project.home / parent / name,
            tests.project.home / parent / f"{name}.py",
        ]
    return {
        "links": links,
        "places": side.places,
        "parents": {name: str(copy / parent) for name, parent in tests.parents.items()},
        "forbidden": list(map(str, forbidden)),
    }


def _survey(
    name: str, python: Path, settings: Mapping[str, str], modules: Collection[str]
) -> dict[str, list[str]]:
    script = paths.PACKAGE / "probe" / "suite" / "survey.py"
    finished = subprocess.run(
        [python, script, *modules], env=settings, cwd="/", capture_output=True, errors="replace"
    )
    if finished.returncode:
        words = finished.stderr.strip().rpartition("\n")[2]
        raise UnavailableError(f"{name} can't list its modules ({words})", "check the interpreter")
    places: dict[str, list[str]] = json.loads(finished.stdout.splitlines()[-1])
    return places
