"""The project that holds the tests, and which of its files are the tests' and not the library's."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from errdiff.envs.install.checkout import source_files
from errdiff.execution.suite.afterchecks import without_afterchecks
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.support.files import read_bytes
from errdiff.support.hashing import digest, file_digest

BYTES_LIMIT = 2**30  # every session makes a copy

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")
_TEST_FOLDERS = frozenset({"test", "tests"})
_NAMED_LIKE_TESTS = re.compile(r"(?:^|[/_])(?:unit)?test(?:s|ing)?[/_.]")
_DEFINES_TESTS = re.compile(rb"(?m)^\s*(?:async )?def test")


@dataclass(frozen=True)
class Project:
    root: Path
    paths: tuple[str, ...]  # of the tests; like `files`, below the root
    files: tuple[str, ...]


@dataclass(frozen=True)
class Staged:
    """A copy of all but the library, which no edit during the run can reach."""

    folder: Path
    digest: str
    spare: tuple[str, ...]  # files inside the library that serve only where a side lacks them


def project_of(tests: Sequence[Path]) -> Project:
    for path in tests:
        if not os.path.exists(path):
            raise UsageError(f"The tests `{path}` don't exist", "name a folder or a file of tests")
    named = list(dict.fromkeys(path.resolve() for path in tests))
    marked = {_marked_root(path) for path in named}
    if len(marked) > 1:
        raise UsageError("The paths of `--tests` lie in several projects", "compare one at a time")
    root, files = (top, source_files(top)) if (top := marked.pop()) else _without_project(named)
    paths = tuple(path.relative_to(root).as_posix() for path in named)
    project = Project(root, paths, tuple(sorted(set(files))))
    for below in paths:
        if not any(_is_below(file, below) and file.endswith(".py") for file in project.files):
            raise UsageError(
                f"`{root / below}` holds no Python file, or git ignores it",
                "name a folder or a file of tests",
            )
    return project


def importable(project: Project) -> dict[str, str]:
    """The names under which it may be installed, each with the folder that holds it."""
    packages = {file.removesuffix("/__init__.py") for file in project.files}
    found: dict[str, str] = {}
    for file in sorted(map(PurePosixPath, project.files), key=lambda file: len(file.parts)):
        parts = file.parts
        if file.suffix != ".py":
            continue
        # The outermost package; or else a module or a namespace, at the top or in `src`.
        depths = [n for n in range(len(parts) - 1) if "/".join(parts[: n + 1]) in packages][:1]
        for depth in [int(parts[0] == "src"), *depths]:
            name = parts[depth].removesuffix(".py")
            if _TEST_FOLDERS.isdisjoint(parts[: depth + 1]) and _may_be_library(name):
                found.setdefault(name, "/".join(parts[:depth]))
    return found


def stage(project: Project, libraries: Collection[str], folder: Path) -> Staged:
    """`libraries` are the places, below the root, of the modules that the sides bring."""
    kept = [file for file in project.files if not _library_of(file, libraries)]
    inside = [(file, top) for file in project.files if (top := _library_of(file, libraries))]
    tests = {file: top for file, top in inside if _is_test(project.root, file)}
    with_tests = set(tests.values())
    spare = [
        file
        for file, top in inside
        if top in with_tests and file not in tests
        if not file.endswith(".py") or _NAMED_LIKE_TESTS.search(file)
    ]
    names = sorted([*kept, *tests, *spare])
    _copy(project.root, names, folder)
    contents = [(os.fsencode(name), file_digest(folder / name)) for name in names]
    return Staged(folder, digest([project.paths, contents], 64), tuple(spare))


def _marked_root(path: Path) -> Path | None:
    for folder in (path, *path.parents):
        if any((folder / name).is_file() for name in _MARKERS) and not _is_package(folder):
            return folder
    return None


def _without_project(named: Sequence[Path]) -> tuple[Path, list[str]]:
    """Only the tests' own folders, and the conftests above them, since the rest may be anything."""
    folders = [path if path.is_dir() else path.parent for path in named]
    for index, folder in enumerate(folders):
        while _is_package(folder) and _is_package(folder.parent):
            folder = folders[index] = folder.parent
    root = Path(os.path.commonpath([f.parent if _is_package(f) else f for f in folders]))
    if root.is_relative_to(Path.cwd()):  # pytest's ids then start there too
        root = Path.cwd()
    found = [folder / name for folder in folders for name in source_files(folder)]
    found += [above / "conftest.py" for folder in folders for above in folder.parents]
    own = [file for file in found if file.is_relative_to(root) and file.is_file()]
    return root, [file.relative_to(root).as_posix() for file in own]


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _is_below(file: str, path: str) -> bool:
    return path in (".", file) or file.startswith(f"{path}/")


def _may_be_library(name: str) -> bool:
    is_script = name in ("conftest", "setup") or name.startswith(("test_", "__"))
    return name.isidentifier() and not is_script and name not in sys.stdlib_module_names


def _library_of(file: str, libraries: Collection[str]) -> str | None:
    return next((top for top in libraries if _is_below(file, top) or file == f"{top}.py"), None)


def _is_test(root: Path, file: str) -> bool:
    """A name isn't enough: libraries ship modules like `testing/test_case.py`."""
    *folders, name = file.split("/")
    if name == "conftest.py" or not _TEST_FOLDERS.isdisjoint(folders):
        return True
    is_named_so = name.endswith(".py") and _NAMED_LIKE_TESTS.search(name)
    return bool(is_named_so and _DEFINES_TESTS.search(read_bytes(root / file)))


def _copy(root: Path, names: Sequence[str], folder: Path) -> None:
    try:
        if sum((root / name).stat().st_size for name in names) > BYTES_LIMIT:
            raise UsageError(
                f"{root} holds more than 1 GB beside the library",
                "have git ignore what the tests don't need",
            )
        folder.mkdir()
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name.endswith(".py"):
                (folder / name).write_bytes(without_afterchecks((root / name).read_bytes()))
                shutil.copymode(root / name, folder / name)
            else:
                shutil.copy(root / name, folder / name)
    except OSError as error:
        raise UnavailableError(
            f"The tests can't be copied ({error.filename}: {error.strerror})",
            "check that file, and the free space in TMPDIR",
        ) from None
