"""How much a user has to scroll past."""

from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.model.finding import finding

# Both are needed, so that a helper or a decorator more is no change.
_TIMES_AS_LONG = 2
_MORE_FRAMES = 8
_BURIED_AFTER = 500  # characters


def differs_much(one: int | None, other: int | None) -> bool:
    """A snapshot, and a results file of the first release, count no frames."""
    if one is None or other is None:
        return False
    few, many = sorted((one, other))
    return many >= max(_TIMES_AS_LONG * few, few + _MORE_FRAMES)


def advantages(side: Contender, other: Contender) -> Iterator[Advantage]:
    # Another exception comes from another place, and is judged by what it says.
    is_comparable = side.diagnostic.type == other.diagnostic.type
    few, many = side.frames or 0, other.frames or 0
    if is_comparable and few < many and differs_much(side.frames, other.frames):
        yield Advantage(finding("short-traceback", few=few, many=many), Weight.PLAIN)
    if _depth(other) - _depth(side) > _BURIED_AFTER:
        yield Advantage(finding("not-buried"), Weight.PLAIN)


def _depth(side: Contender) -> int:
    """How much boilerplate stands before its own first words."""
    return max(side.prose.find(side.sentences[0]), 0) if side.sentences else 0
