"""What the supervisor asks of the kernel. Away from Linux, each call does what it can."""

import contextlib
import ctypes
import os
import re
import resource
import signal
import sys
import time
from typing import Iterator, List, NamedTuple, Tuple

from . import FILE_LIMIT, OUTPUT_LIMIT

_libc = ctypes.CDLL(None)
_IS_LINUX = sys.platform == "linux"
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_PUNCH_HOLE_AND_KEEP_SIZE = 3
_COMPILER = re.compile(
    rb"cc1(plus)?|(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-\d+)?|as|collect2|ld(\.\w+)?|lto1"
    rb"|nvcc|cicc|ptxas|gfortran|rustc"
)


def adopt_orphans() -> None:
    """A detached grandchild then becomes our child, so that it can be found and killed."""
    if _IS_LINUX:
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def confine_this_process() -> None:
    """Give a script its own process group, a limit on files, and no life beyond its supervisor."""
    os.setsid()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # already lower
        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_LIMIT, FILE_LIMIT))
    if _IS_LINUX:
        _libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
            file.write("1000")  # if memory runs out, the kernel takes the script first


def clock_since(began: float) -> Tuple[str, str]:
    """The local times between which a run fell, with a second to spare at each end."""
    first, last = (
        time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))
        for seconds in (began - 1, time.time() + 1)
    )
    return first, last


def flush_c_streams() -> None:
    _libc.fflush(None)


class Usage(NamedTuple):
    cpu_seconds: float
    resident: int  # bytes
    wants_cpu: bool  # a thread is running, or is waiting for a core or the disk
    is_compiling: bool


def usage(session: int) -> Usage:
    """Of a script and the processes that it started."""
    ticks = pages = 0
    wants_cpu = is_compiling = False
    for pid, name, fields in _tasks("/proc"):
        if int(fields[3]) == session or int(fields[1]) == os.getpid():
            ticks += sum(map(int, fields[11:15]))
            pages += int(fields[21])
            states = {thread[0] for _, _, thread in _tasks(f"/proc/{pid}/task")}
            wants_cpu |= bool(states & {b"R", b"D"})
            is_compiling |= fields[0] != b"Z" and bool(_COMPILER.fullmatch(name))
    seconds = ticks / os.sysconf("SC_CLK_TCK")
    return Usage(seconds, pages * resource.getpagesize(), wants_cpu, is_compiling)


def kill_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def kill_descendants() -> None:
    with contextlib.suppress(ChildProcessError):  # raised once no child is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                children = [pid for pid, _, of in _tasks("/proc") if int(of[1]) == os.getpid()]
                if not children:
                    return
                for pid in children:
                    os.kill(pid, signal.SIGKILL)
                os.waitpid(-1, 0)


def free_middle(path: str) -> None:
    """Give back the disk space of output that will be cut anyway."""
    with contextlib.suppress(OSError):
        middle = os.path.getsize(path) - 2 * OUTPUT_LIMIT
        if _IS_LINUX and middle > 0:
            with open(path, "r+b") as file:
                span = ctypes.c_int64(OUTPUT_LIMIT), ctypes.c_int64(middle)
                _libc.fallocate(file.fileno(), _PUNCH_HOLE_AND_KEEP_SIZE, *span)


def _tasks(folder: str) -> Iterator[Tuple[int, bytes, List[bytes]]]:
    """Each id and command, with the fields of proc_pid_stat(5) that follow the command."""
    try:
        numbers = [entry for entry in os.listdir(folder) if entry.isdigit()] if _IS_LINUX else []
    except OSError:  # the process has just ended
        return
    for number in numbers:
        try:
            with open(f"{folder}/{number}/stat", "rb") as file:
                head, _, tail = file.read().rpartition(b")")
        except OSError:
            continue
        if tail.strip():
            yield int(number), head.partition(b"(")[2], tail.split()
