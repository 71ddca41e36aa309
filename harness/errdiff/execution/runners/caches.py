"""The folders in a script's home that outlast it."""

import contextlib
import itertools
import tempfile
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from errdiff.envs.install.installation import Installation
from errdiff.libraries import LIBRARIES
from errdiff.support import paths

COMPILED = [library.compile_cache for library in LIBRARIES if library.compile_cache]
KERNELS = ".nv"  # what the driver compiles for a card that is newer than the CUDA
DOWNLOADED = [PurePosixPath(library.hub.cache) for library in LIBRARIES if library.hub]


def for_compiled(installation: Installation, resources: contextlib.ExitStack) -> Path:
    """One per build and worker: a cache shared by two releases replays the other's message."""
    if installation.build:
        with contextlib.suppress(OSError):
            top = paths.cache() / "compiled" / installation.build
            return top / str(claim_slot(top, resources))
    scratch = tempfile.TemporaryDirectory(prefix="errdiff-compiled-", ignore_cleanup_errors=True)
    return Path(resources.enter_context(scratch))


def claim_slot(folder: Path, resources: contextlib.ExitStack) -> int:
    """The lowest number that no other worker holds, until `resources` close."""
    folder.mkdir(parents=True, exist_ok=True)
    for slot in itertools.count():
        with contextlib.suppress(Timeout):
            resources.enter_context(FileLock(folder / f"{slot}.lock", timeout=0))
            break
    return slot
