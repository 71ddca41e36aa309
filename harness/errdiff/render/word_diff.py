"""Word-level differences between two texts."""

import difflib
import os
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

Piece = tuple[Literal["same", "removed", "added"], str]

# Matching is quadratic, so a longer stretch is shown as replaced whole.
_MATCH_LIMIT = 1500
# Below this share of common words, a few stray matches would only shred both texts.
_RELATED = 0.4
_WORD = re.compile(r"\w+|\s+|.")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def word_diff(old: str, new: str) -> list[Piece]:
    """Without the added pieces it spells `old`, and without the removed ones, `new`."""
    pieces: list[Piece] = []
    for is_same, old_lines, new_lines in _stretches(_LINE.findall(old), _LINE.findall(new)):
        pieces += [("same", old_lines)] if is_same else _within_lines(old_lines, new_lines)
    runs = groupby((piece for piece in pieces if piece[1]), key=lambda piece: piece[0])
    return [(kind, "".join(text for _, text in run)) for kind, run in runs]


def _within_lines(old: str, new: str) -> list[Piece]:
    stretches = list(_stretches(_WORD.findall(old), _WORD.findall(new)))
    common = sum(len(text.strip()) for is_same, text, _ in stretches if is_same)
    if common < _RELATED * min(len(old), len(new)):
        end = "\n" if old.endswith("\n") and new.endswith("\n") else ""
        stretches = [(False, old.removesuffix(end), new.removesuffix(end)), (True, end, end)]
    pieces: list[Piece] = []
    removed = added = ""
    for index, (is_same, before, after) in enumerate(stretches):
        # A space or a comma between two changes reads better as part of one.
        is_joint = len(before) <= 2 and not re.search(r"[\w\n]", before)
        if is_same and not (is_joint and 0 < index < len(stretches) - 1):
            pieces += [("removed", removed), ("added", added), ("same", before)]
            removed = added = ""
        else:
            removed, added = removed + before, added + after
    return [*pieces, ("removed", removed), ("added", added)]


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Whether each stretch is the same on both sides, and its text on each."""
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    head, tail = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if head:
        yield True, head, head
    if max(len(old), len(new)) > _MATCH_LIMIT:
        yield False, "".join(old), "".join(new)
    else:
        matcher = difflib.SequenceMatcher(str.isspace, old, new)
        for tag, i, j, k, m in matcher.get_opcodes():
            yield tag == "equal", "".join(old[i:j]), "".join(new[k:m])
    if tail:
        yield True, tail, tail


def _common_length(old: list[str], new: list[str]) -> int:
    return len(os.path.commonprefix([old, new]))  # noqa: RUF071 (it takes any sequences)
