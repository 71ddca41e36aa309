"""Searching for a few typed words, which are too few to hold a message's phrase."""

from collections.abc import Sequence

from errdiff.messages.lookup.entry import Entry, Match
from errdiff.messages.lookup.passages import HEAD
from errdiff.messages.lookup.tokens import cleaned, words

WORD_LIMIT = 8
CASE_LIMIT = 20
QUOTATION = 3  # so many words in a row are taken to quote a message
STEM = 4  # so many letters also find the words that begin with them


def search_typed(entries: Sequence[Entry], text: str) -> list[Match]:
    typed = words(text)
    if not typed or len(typed) > WORD_LIMIT or "\n" in text.strip():
        return []
    if HEAD.search(cleaned(text.strip())) and (":" in text or len(typed) == 1):
        return _by_exception(entries, typed)
    row = f" {' '.join(typed)}{'' if len(typed[-1]) >= STEM else ' '}"
    quoting = [entry for entry in entries if row in _spaced(entry.message)]
    if quoting and len(typed) >= QUOTATION:
        return _first_of_each_case(quoting)
    starts = [f" {word}{'' if len(word) >= STEM else ' '}" for word in typed]
    topics = ((entry, f" {entry.topic} ") for entry in entries)
    about = [entry for entry, topic in topics if all(start in topic for start in starts)]
    return _first_of_each_case([*about, *quoting] if len(typed) == 1 else [*quoting, *about])


def _by_exception(entries: Sequence[Entry], typed: list[str]) -> list[Match]:
    """A real error is no search for its words: it is a message's start, or a rare name alone."""
    kind, *rest = typed
    raising = [entry for entry in entries if kind in entry.kinds]
    if not rest:
        is_rare = len({entry.case for entry in raising}) < CASE_LIMIT
        return _first_of_each_case(raising) if is_rare else []
    start = f" {' '.join(rest)} "
    opening = [e for e in raising if not e.is_common and _spaced(e.message).startswith(start)]
    return _first_of_each_case(opening) if len(rest) >= QUOTATION else []


def _spaced(tokens: str) -> str:
    return f" {' '.join(token for token in tokens.split(' ') if not token.isdigit())} "


def _first_of_each_case(entries: list[Entry]) -> list[Match]:
    first: dict[str, Match] = {}
    for entry in entries:
        first.setdefault(entry.case, Match(entry, is_typed=True))
    return list(first.values())[:CASE_LIMIT]
