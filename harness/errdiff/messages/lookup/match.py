"""Holding a paste against the index. Change the site's lookup.js along with this file."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

BLANK = "*"  # in a phrase: a shape, a name or a path, of up to BLANK_REACH words
BLANK_REACH = 24
REACH = 3  # otherwise: room for a log's prefix where a line was broken
WORDS_PER_MISS = 8

# Colour codes (also escaped, or with their ESC lost), escaped line ends, and HTML entities.
_NOISE = re.compile(r"(?:\\(?:x1b|u001b|033|e))?\[[0-9;]*m|\\[nrt]|&#?[a-z0-9]{2,6};")
# A capital ends a lower-case word, since lines get joined without a space.
_TOKEN = re.compile(r"[a-z]+(?:_[a-z]+)*|[A-Z][A-Za-z]*(?:_[A-Za-z]+)*|[0-9]+")
_FRAME = re.compile(r'Traceback|File "|\.py\b', re.ASCII)


class Entry(Struct, frozen=True):
    """One message of one case."""

    case: str
    envs: list[str]
    headline: str  # to show
    key: str  # the phrase that identifies the message
    asides: list[str]  # phrases that do so only when pasted by themselves
    details: str  # tokens, names and numbers included, that rank the cases of one wording
    context: list[str]  # where the wording is Python's own: one of these must be in a traceback


def tokens(text: str) -> list[str]:
    plain = _NOISE.sub(" ", unicodedata.normalize("NFKC", text)).replace("\\_", "_")
    return [token.lower() for token in _TOKEN.findall(plain)]


def words(text: str) -> list[str]:
    return [token for token in tokens(text) if not token.isdigit()]


def search(entries: Iterable[Entry], text: str) -> list[Entry]:
    """The best entry of each case that fits, best first."""
    paste = _Paste(text)
    fits = [(misses, entry) for entry in entries if (misses := paste.misses(entry)) is not None]
    # A near miss is another error when some case has the very wording.
    fewest = min((misses for misses, _ in fits), default=0)
    best: dict[str, Entry] = {}
    for entry in sorted((e for misses, e in fits if misses == fewest), key=paste.distance):
        best.setdefault(entry.case, entry)
    return list(best.values())


class _Paste:
    def __init__(self, text: str) -> None:
        self.words = words(text)
        self.spaced = f" {' '.join(self.words)} "
        self.pairs = set(pairwise(tokens(text)))
        self.has_frames = bool(_FRAME.search(text))
        self.places: dict[str, list[int]] = {}
        for place, (word, following) in enumerate(pairwise([*self.words, " "])):
            for form in (word, word + following):  # a terminal wraps lines inside words
                self.places.setdefault(form, []).append(place)

    def misses(self, entry: Entry) -> int | None:
        """How many words the entry's nearest phrase lacks, or None if it doesn't fit."""
        has_context = any(f" {phrase} " in self.spaced for phrase in entry.context)
        if entry.context and self.has_frames and not has_context:
            return None
        asides = [a for a in entry.asides if 2 * len(a.split(" ")) > len(self.words)]
        found = (self._misses(phrase.split(" "), entry) for phrase in [entry.key, *asides])
        return min((misses for misses in found if misses is not None), default=None)

    def distance(self, entry: Entry) -> int:
        return sum(-4 if pair in self.pairs else 1 for pair in pairwise(entry.details.split(" ")))

    def _misses(self, phrase: list[str], entry: Entry) -> int | None:
        wanted = [word for word in phrase if word != BLANK]
        allowed = 0 if entry.context else len(wanted) // WORDS_PER_MISS
        if sum(word not in self.places for word in wanted) > allowed:
            return None
        runs: dict[int, int] = {}  # by place: the most words of the phrase found up to there
        for before, word in pairwise([BLANK, *phrase]):
            reach = BLANK_REACH if before == BLANK else REACH
            runs |= {
                place: 1 + max(runs.get(place - back, 0) for back in range(1, reach + 1))
                for place in self.places.get(word, ())
            }
        misses = len(wanted) - max(runs.values())
        return misses if misses <= allowed else None
