"""Where in a library an error was raised."""

import re
from collections.abc import Container

from msgspec import Struct

from errdiff.model.observation import Observation


class RaisingLine(Struct, frozen=True):
    file: str  # as below site-packages
    line: int


def raising_line(
    seen: Observation | None, suspects: Container[tuple[str, int]] = ()
) -> RaisingLine | None:
    """`suspects` are the lines of changed statements. A library may hide the frame of one."""
    if seen is None:
        return None
    frames = reversed(seen.exceptions[0].frames) if seen.exceptions else ()
    in_libraries = [
        (file, frame.line) for frame in frames if (file := seen.library_file(frame.file))
    ]
    maybe_hidden = () if _shows_its_statement(seen) else seen.reached
    changed = [place for place in (*in_libraries[:1], *maybe_hidden) if place in suspects]
    return next((RaisingLine(*place) for place in (*changed, *in_libraries)), None)


def library_files(seen: Observation | None) -> list[str]:
    """Those in its traceback, outermost first, as below site-packages."""
    frames = seen.exceptions[0].frames if seen and seen.exceptions else ()
    return [file for frame in frames if seen and (file := seen.library_file(frame.file))]


def library_functions(seen: Observation | None) -> tuple[str, ...]:
    frames = seen.exceptions[0].frames if seen and seen.exceptions else ()
    named = ((seen and seen.library_file(frame.file), frame.function) for frame in frames)
    return tuple(f"{file}:{function}" for file, function in named if file)


def _shows_its_statement(seen: Observation) -> bool:
    """Then whatever else raised on the way was caught, and has no part in it."""
    frames = seen.exceptions[0].frames if len(seen.exceptions) == 1 else ()
    return bool(frames and re.match(r"raise [\w.]*[A-Z]\w*\(", frames[-1].code))
