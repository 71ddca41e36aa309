"""Sorting a script's output into what was said to its user, and what was said at an import."""

import contextlib
import linecache
import os
import re
from typing import Any, Dict, Iterator, List, Tuple

from . import OUTPUT_LIMIT, evidence
from .asides import ASIDES_FILE
from .scratch import Scratch

_WARNING = re.compile(r"(.+?):(\d+): \w+: ")
_WARNING_LINES_LIMIT = 200
_STRETCHES_LIMIT = 4 * OUTPUT_LIMIT  # characters, all together


def remarks(scratch: Scratch, at_preload: str) -> Dict[str, Any]:
    stdout, stderr = _by_kind(scratch, "stdout"), _by_kind(scratch, "stderr")
    return {
        "stdout": stdout["remark"],
        "stderr": _entries(stderr["remark"]),
        "at_import": _entries(at_preload + stderr["import"]),
    }


def _by_kind(scratch: Scratch, stream: str) -> Dict[str, str]:
    texts = {"remark": "", "import": "", "traceback": ""}
    for kind, start, end in _stretches(scratch, stream):
        texts[kind] += evidence.output(scratch.path(stream), start, end)
        texts[kind] = texts[kind][-_STRETCHES_LIMIT:]
    return texts


def _stretches(scratch: Scratch, stream: str) -> Iterator[Tuple[str, int, int]]:
    position = 0
    asides = evidence.output(scratch.path(ASIDES_FILE))
    found = re.findall(rf"(?m)^(import|traceback) {stream} (\d+) (\d+)$", asides)
    for start, end, kind in sorted((int(start), int(end), kind) for kind, start, end in found):
        if start >= position:  # else it lies within the one before
            yield "remark", position, start
            yield kind, start, end
            position = end
    with contextlib.suppress(FileNotFoundError):
        yield "remark", position, os.path.getsize(scratch.path(stream))


def _entries(text: str) -> List[str]:
    """Each line by itself, but a warning whole, and without the line of code that ends it."""
    lines = text.split("\n")
    entries = []
    index = 0
    while index < len(lines):
        warning = _WARNING.match(lines[index])
        echo = "  " + evidence.code_at(warning.group(1), int(warning.group(2))) if warning else ""
        following = lines[index + 1 : index + _WARNING_LINES_LIMIT] if echo.strip() else []
        if echo in following:
            end = index + 1 + following.index(echo)
            entries.append("\n".join(lines[index:end]))
            index = end
        elif lines[index].strip():
            entries.append(lines[index])
        index += 1
    linecache.clearcache()
    return entries
