"""The scratch folder: a home, a temporary folder, and a copy of the case for each script."""

import base64
import os
import shutil
from pathlib import Path
from typing import Dict, Optional, Set


class Scratch:
    def __init__(self, root: str) -> None:
        self.root = root
        self.work = self.path("work")
        self._lasting: Set[str] = set()
        self._temporary: Dict[Path, Optional[bytes]] = {}  # None for a folder

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def create(self, caches: Dict[str, str]) -> None:
        """`caches` maps paths in the home folder to the lasting folders that they link to."""
        for name in ("home", "tmp", "work"):
            os.makedirs(self.path(name), exist_ok=True)
        for name, target in caches.items():
            link = os.path.join(self.path("home"), name)
            os.makedirs(os.path.dirname(link), exist_ok=True)
            os.makedirs(target, exist_ok=True)
            os.symlink(target, link)
        os.chdir(self.work)

    def keep_present_files(self) -> None:
        """Importing a library may leave files that it counts on later."""
        self._lasting = {
            os.path.join(parent, name)
            for parent, folders, files in os.walk(self.root)
            for name in folders + files
        }
        self._temporary = {
            path: None if path.is_dir() else path.read_bytes()
            for path in Path(self.path("tmp")).rglob("*")
            if not path.is_symlink() and (path.is_dir() or path.is_file())
        }

    def fill(self, files: Dict[str, str]) -> None:
        for name, content in files.items():
            path = os.path.join(self.work, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(base64.b64decode(content))

    def copy_work_to(self, folder: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.work, folder, symlinks=True)

    def reset(self) -> bool:
        """Remove what a script left. False if it took something away that the next one needs."""
        self._sweep(self.root)
        self._restore_temporary()
        return all(os.path.lexists(path) for path in self._lasting)

    def destroy(self) -> None:
        self._lasting = set()
        if os.path.isdir(self.root):
            self._sweep(self.root)
        shutil.rmtree(self.root, ignore_errors=True)

    def _restore_temporary(self) -> None:
        """A library's exit handler, such as PyTorch's, removes these at the end of each script."""
        for path, content in sorted(self._temporary.items()):
            if path.parent.is_dir() and not os.path.lexists(path):
                if content is None:
                    path.mkdir()
                else:
                    path.write_bytes(content)

    def _sweep(self, folder: str) -> None:
        os.chmod(folder, 0o700)  # a script may have locked it
        for entry in list(os.scandir(folder)):
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_folder:
                self._sweep(entry.path)
            if entry.path not in self._lasting:
                (os.rmdir if is_folder else os.unlink)(entry.path)
