"""Turning a lock into an interpreter: a virtual environment over a shared base Python."""

import subprocess
import sys
import time
from pathlib import Path

from packaging.version import Version

from errdiff.envs.install import provided, store
from errdiff.envs.spec import CondaPackage, Lock, Package
from errdiff.libraries.names import refuse_shared_files
from errdiff.support import paths, progress
from errdiff.support.hashing import digest

# Source releases are built with the environment's own, locked copies of these.
BUILD_TOOLS = ("setuptools", "wheel")
# The first that can build a project which names no back end. Some releases pin an older one.
_OLDEST_SETUPTOOLS = Version("40.8")


def folder_of(name: str, lock: Lock) -> Path:
    base = lock.conda or sys.base_prefix
    return paths.cache() / "envs" / f"{name}-{digest([base, *lock.importable])}"


def base_interpreter(name: str, toolchain: tuple[CondaPackage, ...]) -> Path:
    if not toolchain:
        return Path(sys.executable)
    from errdiff.envs.install import conda

    return conda.interpreter(name, toolchain)


def build(name: str, lock: Lock, *, precompile: bool = True) -> Path:
    """Return the environment's interpreter, building whatever is missing or damaged."""
    refuse_shared_files(name, [package.name for package in lock.packages])
    base = base_interpreter(name, lock.conda)
    folder = folder_of(name, lock)
    python = folder / "bin" / "python"

    def fill(downloads: Path) -> None:
        from errdiff.envs.install.installer import uv

        started = time.monotonic()
        install: list[str | Path] = ["pip", "install", "--python", python]
        install += ["--require-hashes", "--no-deps", "-r", "-"]
        install += ["--no-build-isolation"] if _has_usable_tools(lock) else []
        with progress.step(f"{name}: installing {len(lock.packages)} packages"):
            uv(f"{name}: creating it", "venv", "--python", base, folder, downloads=downloads)
            if lock.provided:
                provided.make_importable(python, base)
            for from_source in (False, True):
                if pins := [_pin(p) for p in lock.packages if p.from_source == from_source]:
                    uv(f"{name}: installing", *install, stdin="\n".join(pins), downloads=downloads)
        if precompile:
            with progress.step(f"{name}: compiling bytecode"):
                compile_bytecode(python, folder / "lib")
                if lock.provided:
                    compile_bytecode(python, provided.site_packages(base))
        progress.say(f"{name}: built in {time.monotonic() - started:.0f} s")

    store.ensure(folder, name, fill)
    return python


def compile_bytecode(python: Path, folder: Path) -> None:
    """Imports take a third of the time with it. uv's own option fails on Python 3.6."""
    # Packages ship files that don't compile (templates, Python 2), so the status means nothing.
    subprocess.run(
        [python, "-I", "-m", "compileall", "-qq", "-j0", "-x", "/tests/", folder],
        capture_output=True,
        pass_fds=store.held_locks.get(),
    )


def _has_usable_tools(lock: Lock) -> bool:
    return all(
        Version(p.version) >= _OLDEST_SETUPTOOLS for p in lock.packages if p.name == "setuptools"
    )


def _pin(package: Package) -> str:
    hashes = " ".join(f"--hash=sha256:{sha256}" for sha256 in package.sha256)
    return f"{package.name}=={package.version} {hashes}"
