"""Which release to run next. Releases are positions, and an untestable one's outcome is None."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")
Batch = Callable[[Sequence[int]], Sequence[T | None]]  # runs releases side by side


def stride(count: int) -> int:
    """An outcome that lasts for this many releases can't fall between two samples."""
    return math.isqrt(max(count - 1, 0)) + 1


def samples(dates: Sequence[datetime | None]) -> set[int]:
    """Messages go A, B, A, so equal ends prove nothing."""
    last = len(dates) - 1
    steps = math.ceil(last / stride(len(dates)))
    chosen = {0, *(step * last // steps for step in range(1, steps + 1))}
    # A late patch release holds fixes that the first of the next series still lacks.
    for position, (date, following) in enumerate(pairwise(dates)):
        if date and following and date > following:
            chosen |= {position, position + 1}
    return chosen


def search(first: Collection[int], observe: Batch[T], confirm: Batch[T]) -> dict[int, T | None]:
    """Run `first`, then narrow every difference. `confirm` has the last word at a boundary."""

    def outcomes(run: Batch[T], positions: Iterable[int]) -> dict[int, T | None]:
        ordered = sorted(set(positions))
        return dict(zip(ordered, run(ordered), strict=True)) if ordered else {}

    seen = outcomes(observe, first)
    while True:
        while positions := list(_narrowing(seen)) or list(_edges_of_the_testable(seen)):
            seen |= outcomes(observe, positions)
        confirmed = outcomes(confirm, (side for sides in boundaries(seen) for side in sides))
        if confirmed.items() <= seen.items():
            return seen
        seen |= confirmed


def boundaries(seen: Mapping[int, T | None]) -> list[tuple[int, int]]:
    """The neighbours, among testable releases, whose outcomes differ."""
    testable = sorted(position for position, outcome in seen.items() if outcome is not None)
    return [(old, new) for old, new in pairwise(testable) if seen[old] != seen[new]]


def _narrowing(seen: Mapping[int, T | None]) -> Iterator[int]:
    for old, new in boundaries(seen):
        if untried := [position for position in range(old + 1, new) if position not in seen]:
            yield untried[len(untried) // 2]


def _edges_of_the_testable(seen: Mapping[int, T | None]) -> Iterator[int]:
    """An untestable sample says nothing of its neighbours, so find where testing stops."""
    for old, new in pairwise(sorted(seen)):
        if new - old > 1 and (seen[old] is None) != (seen[new] is None):
            yield (old + new) // 2
