"""A release's source: without its dependencies, and without building or running anything."""

import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version
from pypi_simple import DistributionPackage

from errdiff.envs.releases.listing import download, files_of
from errdiff.support.errors import UsageError

ARCHIVES = (".whl", ".tar.gz", ".zip")
_SOURCE = (".py", ".pyi")
_COMPILED = (".so", ".pyd")


def fetch_archive(requirement: Requirement, folder: Path) -> Path:
    """Of the newest release that fits, whichever Python and platform it is for."""
    is_pinned = any(each.operator in ("==", "===") for each in requirement.specifier)
    by_version: dict[Version, list[DistributionPackage]] = {}
    for file in files_of(requirement.name):
        if file.filename.endswith(ARCHIVES) and (is_pinned or not file.is_yanked):
            try:
                by_version.setdefault(Version(file.version or ""), []).append(file)
            except InvalidVersion:
                continue
    if not by_version:
        raise UsageError(
            f"`{requirement.name}` is neither a path that exists nor a package in the index",
            "check the spelling",
        )
    version = max(requirement.specifier.filter(by_version), default=None)
    if version is None:
        raise UsageError(f"No release fits `{requirement}`", f"try {max(by_version)}")
    # A wheel has the generated modules too. Its Python files hardly differ between platforms.
    file = min(by_version[version], key=lambda f: (not f.filename.endswith(".whl"), f.size or 0))
    return download(file, folder)


def unpack_source(archive: Path, folder: Path) -> Path:
    """Returns the folder that holds the packages. Of a compiled module, only its name is kept."""
    try:
        for name, data in _members(archive):
            parts = PurePosixPath(name).parts
            if parts[0] != "/" and ".." not in parts:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError) as error:
        raise UsageError(f"{archive.name} can't be unpacked ({error})", "fetch it again") from None
    folder.mkdir(exist_ok=True)
    if archive.suffix == ".whl":
        return folder
    tops = list(folder.iterdir())
    is_wrapped = len(tops) == 1 and "-" in tops[0].name and tops[0].is_dir()
    project = tops[0] if is_wrapped else folder
    return project / "src" if any((project / "src").rglob("*.py")) else project


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    if archive.name.endswith(".tar.gz"):
        with tarfile.open(archive) as tar:
            for member in tar:
                is_wanted = member.isfile() and member.name.endswith(_SOURCE)
                if is_wanted and (file := tar.extractfile(member)):
                    yield member.name, file.read()
        return
    with zipfile.ZipFile(archive) as zipped:
        for name in zipped.namelist():
            if name.endswith(_SOURCE + _COMPILED):
                yield name, zipped.read(name) if name.endswith(_SOURCE) else b""
