"""Reading what a script left in the scratch folder."""

import contextlib
import linecache
import marshal
import os
import re
from typing import Any, Dict, List, Optional

from . import OUTPUT_LIMIT, cut_notice
from .scratch import Scratch
from .witness import EXCEPTION_FILE, EXIT_FILE, STACK_FILE

_CODE_LIMIT = 300


def output(path: str, start: int = 0, end: Optional[int] = None) -> str:
    try:
        with open(path, "rb") as file:
            size = (os.fstat(file.fileno()).st_size if end is None else end) - start
            file.seek(start)
            if size <= OUTPUT_LIMIT:
                data = file.read(max(size, 0))
            else:
                half = OUTPUT_LIMIT // 2
                data = file.read(half) + cut_notice(size - 2 * half, "bytes").encode()
                file.seek(start + size - half)
                data += file.read(half)
    except FileNotFoundError:
        return ""
    return data.decode("utf-8", "backslashreplace")


def witnessed(scratch: Scratch) -> Dict[str, Any]:
    record: Dict[str, Any] = {key: [] for key in ("exceptions", "roots", "memory", "reached")}
    record["exit_line"] = None
    for name in (EXIT_FILE, EXCEPTION_FILE):
        with contextlib.suppress(FileNotFoundError), open(scratch.path(name), "rb") as file:
            record.update(marshal.load(file))
    for exception in record["exceptions"]:
        _add_code(exception["frames"])
    return record


def main_thread_stack(scratch: Scratch) -> List[Dict[str, Any]]:
    """Outermost frame first. faulthandler lists the main thread last, and escapes file names."""
    threads = re.split(r"(?m)^.*\(most recent call first\):$", output(scratch.path(STACK_FILE)))
    frames = [
        {"file": file.encode().decode("unicode_escape"), "line": int(line), "function": function}
        for file, line, function in re.findall(r'File "(.*)", line (\d+) in (.*)', threads[-1])
    ]
    _add_code(frames)
    return frames[::-1]


def code_at(file: str, line: int) -> str:
    """Clear `linecache` afterwards: the next script has the same path."""
    try:
        return linecache.getline(file, line).strip() if os.path.isfile(file) else ""
    except (SyntaxError, ValueError):  # a file that can't be decoded
        return ""


def _add_code(frames: List[Dict[str, Any]]) -> None:
    for frame in frames:
        frame["code"] = code_at(frame["file"], frame["line"])[:_CODE_LIMIT]
    linecache.clearcache()
