"""The folder through which sessions share out the work, and report it. It outlasts a crash."""

import hashlib
import json
import os
from typing import Any, List

# The kinds of entry. Each is a file of JSON lines.
LISTING = "listing"  # the test files, and the folders that couldn't be collected
FILE = "file"  # claimed by the first session to turn to it
COLLECTED = "collected"  # a file's tests, or why it has none
FINISHED = "finished"  # every test of a file has been claimed
TEST = "test"  # its session; each block as it opens and as it closes; its end
SESSION = "session"  # its import roots; then the file that it is collecting, or null

# A test may have replaced these with mocks while its block is written down.
_open, _write, _close, _dumps = os.open, os.write, os.close, json.dumps


class Board:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def claim(self, kind: str, name: str) -> bool:
        """True for one caller only."""
        try:
            os.close(os.open(self._path(kind, name), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def has(self, kind: str, name: str = "") -> bool:
        return os.path.lexists(self._path(kind, name))

    def count(self, kind: str) -> int:
        return sum(name.startswith(kind + "-") for name in os.listdir(self.folder))

    def add(self, kind: str, name: str, content: object) -> None:
        file = _open(self._path(kind, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            _write(file, _dumps(content).encode() + b"\n")
        finally:
            _close(file)

    def read(self, kind: str, name: str = "") -> List[Any]:
        try:
            with open(self._path(kind, name), "rb") as file:
                return [json.loads(line.decode()) for line in file if line.endswith(b"\n")]
        except FileNotFoundError:
            return []

    def is_finished(self) -> bool:
        listings = self.read(LISTING)
        return bool(listings) and all(self.has(FINISHED, file) for file in listings[0]["files"])

    def _path(self, kind: str, name: str) -> str:
        short = hashlib.sha256(ascii(name).encode()).hexdigest()[:32]
        return f"{self.folder}/{kind}-{short}"
