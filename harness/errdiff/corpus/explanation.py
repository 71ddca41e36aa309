"""What a case says for itself: its README, and the edit that turns broken.py into fixed.py."""

import difflib
import re
from dataclasses import dataclass
from typing import Literal

from errdiff.corpus.case import Case
from errdiff.support.files import decode, read_bytes

_TITLE = re.compile(r"\A\s*(?:# [^\n]*|[^\n]+\n=+)(?:\n|\Z)")
# `**Cause.** ...`, and the other ways in which people label a paragraph.
_LABEL = re.compile(
    r"^(?:\*\*|#+ +|(?=[\w ]+:))(?:the )?(mistake|cause|fix|note)"
    r"(?:[.:]?\*\*[.:]?|[.:]|[ \t]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_MARKER = re.compile(r"\s*#\s*(mistake here|fails here)(?::\s*[\w.-]+)?\s*(?=#|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    kind: Literal["same", "removed", "added"]
    number: int  # in fixed.py if added, else in broken.py
    code: str  # without its markers
    markers: tuple[str, ...] = ()


def read_sections(case: Case) -> dict[str, str]:
    """The README's Markdown by label, such as "Cause"; what has no label is "About"."""
    path = case.path / "README.md"
    text = decode(read_bytes(path), errors="replace") if path.is_file() else ""
    start, *rest = _LABEL.split(_TITLE.sub("", text))
    sections: dict[str, str] = {}
    for label, body in [("About", start), *zip(rest[::2], rest[1::2], strict=True)]:
        if body.strip():
            earlier = sections.get(label.capitalize(), "")
            sections[label.capitalize()] = f"{earlier}\n\n{body.strip()}".lstrip()
    return sections


def unmarked(code: str) -> list[str]:
    return [_MARKER.sub("", line) for line in code.rstrip("\n").split("\n")]


def edit(case: Case) -> list[Line]:
    """Every line of broken.py, and among them those that fixed.py has instead."""
    broken = case.scripts["broken"].code
    old, new = unmarked(broken), unmarked(case.scripts.get("fixed", case.scripts["broken"]).code)
    markers = [tuple(map(str.lower, _MARKER.findall(line))) for line in broken.split("\n")]
    lines = []
    for tag, *ends in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        is_same = tag == "equal"
        for index in range(*ends[:2]):
            kind: Literal["same", "removed"] = "same" if is_same else "removed"
            lines.append(Line(kind, index + 1, old[index], markers[index]))
        if not is_same:
            lines += [Line("added", index + 1, new[index]) for index in range(*ends[2:])]
    return lines


def hunks(lines: list[Line], context: int) -> list[tuple[bool, list[Line]]]:
    """Runs of lines, each with whether it is near a change or a marker."""
    telling = [index for index, line in enumerate(lines) if line.kind != "same" or line.markers]
    near = {index + step for index in telling for step in range(-context, context + 1)}
    runs: list[tuple[bool, list[Line]]] = []
    for index, line in enumerate(lines):
        is_near = index in near or not telling
        if not runs or runs[-1][0] != is_near:
            runs.append((is_near, []))
        runs[-1][1].append(line)
    return runs


def unified(lines: list[Line]) -> str:
    signs = {"same": " ", "removed": "-", "added": "+"}
    return "\n".join(
        f"{signs[line.kind]} {line.code}{''.join(f'  # {m}' for m in line.markers)}".rstrip()
        for line in lines
    )
