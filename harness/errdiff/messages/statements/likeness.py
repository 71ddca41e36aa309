"""Finding the statements that are worded alike, without comparing each with every other."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from errdiff.messages.statements.statement import ErrorStatement

# A statement is compared with at most this many others for each of its rarest few words.
_CROWD = 24
_RAREST = 6


class Likeness:
    """A word counts the less, the more of the library's statements have it."""

    def __init__(self, library: Sequence[ErrorStatement]) -> None:
        self._library = library

    def pairs(
        self, old: Sequence[ErrorStatement], new: Sequence[ErrorStatement], least: float
    ) -> list[tuple[ErrorStatement, ErrorStatement]]:
        """Those that share at least that part of their words, the most alike first."""
        old_words = list(map(words_of, old))
        old_weights = list(map(self._weight, old_words))
        holders: dict[str, list[int]] = defaultdict(list)
        for index, words in enumerate(old_words):
            for word in words:
                holders[word].append(index)

        def scored() -> Iterator[tuple[float, int, int]]:
            for position, words in enumerate(map(words_of, new)):
                weight = self._weight(words)
                rarest = sorted((holders[w] for w in sorted(words) if w in holders), key=len)
                for index in {i for indexes in rarest[:_RAREST] for i in indexes[:_CROWD]}:
                    shared = self._weight(words & old_words[index])
                    if (share := 2 * shared / (weight + old_weights[index])) >= least:
                        yield -share, index, position

        return [(old[index], new[position]) for _, index, position in sorted(scored())]

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum([self._weights.get(word, 1) for word in words])

    @cached_property
    def _weights(self) -> dict[str, float]:
        wordings = set(map(words_of, self._library))
        counts = Counter(word for words in wordings for word in words)
        return {word: 1 / (1 + math.log10(count)) for word, count in counts.items()}


def words_of(statement: ErrorStatement) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", statement.wording.lower()))
