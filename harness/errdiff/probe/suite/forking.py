"""Running a test alone at little cost: in a fork of a process that has run none."""

import ast
import contextlib
import gc
import importlib
import importlib.util
import os
import signal
import sys
import traceback
from typing import Callable


def preload(path: str, copy: str) -> None:
    """Import the installed packages that a test file begins with, once for all files."""
    with contextlib.suppress(SyntaxError, ValueError), open(path, "rb") as file:
        for statement in ast.parse(file.read()).body:
            if isinstance(statement, ast.Import):
                _import_if_installed(statement.names[0].name, copy)
            elif isinstance(statement, ast.ImportFrom):
                _import_if_installed("" if statement.level else statement.module or "", copy)
            elif not isinstance(statement, ast.Expr) or isinstance(statement.value, ast.Call):
                break  # it may steer the imports that follow
    if hasattr(gc, "freeze"):
        gc.freeze()  # or each child's first collection would copy the whole heap


def _import_if_installed(module: str, copy: str) -> None:
    with contextlib.suppress(Exception):  # collecting the file will tell
        spec = importlib.util.find_spec(module.partition(".")[0])
        if spec and spec.has_location and not (spec.origin or "").startswith(copy):
            importlib.import_module(spec.name)


def has_threads() -> bool:
    """A fork would lose them, and then wait for them for ever."""
    try:
        return len(os.listdir("/proc/self/task")) > 1
    except OSError:
        return True


def in_fork(work: Callable[[], object]) -> None:
    """If the child dies, so does this process: forks are not to be trusted here."""
    signal.alarm(0)  # the child sets its own
    sys.stdout.flush()
    sys.stderr.flush()
    done, doing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            work()
            os.write(doing, b".")
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
    os.write(doing, b"!")  # so that there is something to read
    if os.read(done, 1) != b".":
        os._exit(1)
    os.close(done)
    os.close(doing)
