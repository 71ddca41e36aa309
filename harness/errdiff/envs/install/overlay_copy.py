"""An overlay's copy of its base. It starts as hard links, so what stays isn't installed again."""

import shutil
from pathlib import Path

from errdiff.envs.environment import Locked, Overlay
from errdiff.envs.install import store
from errdiff.envs.install.build import base_interpreter, compile_bytecode, folder_of
from errdiff.envs.install.installer import uv
from errdiff.support import paths, progress
from errdiff.support.files import link_or_copy
from errdiff.support.hashing import digest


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
