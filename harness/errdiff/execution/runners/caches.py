"""The folders in a script's home that outlast it."""

import contextlib
import itertools
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from errdiff.libraries import LIBRARIES

COMPILED = [library.compile_cache for library in LIBRARIES if library.compile_cache]
KERNELS = ".nv"  # what the driver compiles for a card that is newer than the CUDA
DOWNLOADED = [PurePosixPath(library.hub.cache) for library in LIBRARIES if library.hub]


def claim_slot(folder: Path, resources: contextlib.ExitStack) -> int:
    """The lowest number that no other worker holds, until `resources` close."""
    folder.mkdir(parents=True, exist_ok=True)
    for slot in itertools.count():
        with contextlib.suppress(Timeout):
            resources.enter_context(FileLock(folder / f"{slot}.lock", timeout=0))
            break
    return slot
