"""Installing packages into folders of their own, which are named by their content."""

import base64
import importlib.metadata
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from errdiff.envs.environment import Layer
from errdiff.envs.install import store
from errdiff.envs.install.installer import uv
from errdiff.support import paths
from errdiff.support.hashing import digest, file_digest

_INSTALLERS_NOTES = ("RECORD", "direct_url.json", "uv_cache.json", "uv_build.json")


def layer_of(
    doing: str,
    python: Path,
    requirements: Iterable[str],
    options: Sequence[str],
    present: Mapping[str, str] | None = None,
) -> Layer:
    """`present` are the versions of packages that lie elsewhere, and needn't be installed."""
    top = paths.cache() / "layers"
    with store.writing(top, doing), tempfile.TemporaryDirectory(prefix=".", dir=top) as scratch:
        target = Path(scratch, "site")
        listed = "\n".join(requirements)

        def install(downloads: Path | None = None) -> dict[str, str]:
            shutil.rmtree(target, ignore_errors=True)
            stand_ins = [_stand_in(target, *package) for package in (present or {}).items()]
            command = ["pip", "install", "--python", str(python), "--target", str(target)]
            uv(doing, *command, "-r", "-", *options, stdin=listed, downloads=downloads)
            for folder in stand_ins:
                shutil.rmtree(folder, ignore_errors=True)
            return dict(_contents(target))

        contents = install()
        if not _is_as_recorded(target, contents):  # the installer's own cache is damaged
            contents = install(Path(scratch))
        folder = top / digest(list(contents.items()), 32)
        store.ensure(folder, doing, lambda downloads: target.rename(folder), is_compared=True)
    found = list(importlib.metadata.distributions(path=[str(folder)]))
    packages: dict[str, str] = {canonicalize_name(each.name): each.version for each in found}
    # Compiled code may count on its place, and .pth files are read only in site-packages.
    is_pure = all("Root-Is-Purelib: true" in (each.read_text("WHEEL") or "") for each in found)
    return Layer(folder, packages, is_pure and not any(folder.glob("*.pth")))


def _stand_in(target: Path, name: str, version: str) -> Path:
    """Enough of a package for uv to take it as installed."""
    folder = target / f"{canonicalize_name(name).replace('-', '_')}-{version}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    (folder / "RECORD").write_text(f"{folder.name}/METADATA,,\n{folder.name}/RECORD,,\n")
    return folder


def _contents(target: Path) -> Iterator[tuple[str, str]]:
    """Without the installer's notes on when and whence it installed."""
    for path in sorted(target.rglob("*")):
        is_note = path.parent.suffix == ".dist-info" and path.name in _INSTALLERS_NOTES
        if path.is_file() and not is_note:
            yield str(path.relative_to(target)), file_digest(path)


def _is_as_recorded(target: Path, contents: Mapping[str, str]) -> bool:
    """By the hashes in the wheels themselves."""
    for distribution in importlib.metadata.distributions(path=[str(target)]):
        for file in distribution.files or ():
            if file.hash and file.hash.mode == "sha256" and (found := contents.get(str(file))):
                recorded = base64.urlsafe_b64decode(f"{file.hash.value}==").hex()
                if file.suffix == ".py" and found != recorded:
                    return False
    return True
