"""An overlay's copy of its base. It starts as hard links, so what stays isn't installed again."""

import importlib.metadata
import re
import shutil
from pathlib import Path

from packaging.utils import canonicalize_name

from errdiff.envs.environment import Layer, Locked, Overlay
from errdiff.envs.install import store
from errdiff.envs.install.build import base_interpreter, compile_bytecode, folder_of
from errdiff.envs.install.installer import uv
from errdiff.support import paths, progress
from errdiff.support.files import link_or_copy
from errdiff.support.hashing import digest

# Such a package also finds its modules further down the import path.
_SPREADS_ITSELF = re.compile(rb"extend_path|declare_namespace")


def needs_copy(overlay: Overlay, base: Locked) -> bool:
    """Not if all that has to go is hidden by what stands in front. The base must be built."""
    sites = list(map(str, folder_of(base.name, base.lock).glob("lib/*/site-packages")))
    return bool(overlay.added) or not all(
        any(_hides(layer, name, sites) for layer in overlay.in_front) for name in overlay.removed
    )


def build_copy(overlay: Overlay, base: Locked) -> Path:
    """Returns its interpreter. The base must be built."""
    source = folder_of(base.name, base.lock)
    added = overlay.added.folder.name if overlay.added else None
    folder = paths.cache() / "envs" / f"overlay-{digest([source.name, overlay.removed, added])}"
    python = folder / "bin" / "python"

    def fill(downloads: Path) -> None:
        doing = f"{overlay.name}: laying it over {base.name}"
        with progress.step(doing):
            interpreter = base_interpreter(base.name, base.lock.conda)
            uv(doing, "venv", "--python", interpreter, folder, downloads=downloads)
            # Installers unlink a file before they replace it, so the base comes to no harm.
            shutil.copytree(
                source / "lib", folder / "lib", copy_function=link_or_copy, dirs_exist_ok=True
            )
            sync = ["pip", "sync", "--allow-empty-requirements", "--python", str(python), "-"]
            uv(doing, *sync, stdin="\n".join(overlay.pins), downloads=downloads)
            if overlay.added:  # the rest came with its bytecode
                compile_bytecode(python, folder / "lib")

    store.ensure(folder, overlay.name, fill)
    return python


def _hides(layer: Layer, name: str, sites: list[str]) -> bool:
    if canonicalize_name(name) not in layer.packages:
        return False
    found = importlib.metadata.distributions(name=name, path=sites)
    files = [file for each in found for file in each.files or () if not file.match("../bin/*")]
    tops = {file.parts[0] for file in files if file.suffix != ".pyc"}
    modules = [layer.folder / top for top in tops if not top.endswith(".dist-info")]
    starts = [module if module.suffix == ".py" else module / "__init__.py" for module in modules]
    return bool(starts) and all(
        start.is_file() and not _SPREADS_ITSELF.search(start.read_bytes()) for start in starts
    )
