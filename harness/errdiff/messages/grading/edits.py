"""What the change did to the library's source, as far as it bears on a message that was seen."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from errdiff.messages.grading.words import differences, own_sentences, words_of
from errdiff.messages.statements.pairing import StatementChange
from errdiff.messages.statements.statement import ErrorStatement

_FIELD = re.compile(r"\{\{|\}\}|\{[^{}]*\}")
_ALTERNATIVES = re.compile(r"\[[^\[\]]*\]")


@dataclass(frozen=True)
class Edits:
    statements: Sequence[StatementChange] = ()
    lines: str = ""  # that were added or removed

    def reversed(self) -> "Edits":
        return Edits([StatementChange(each.new, each.old) for each in self.statements], self.lines)

    def of(self, old: str, new: str) -> StatementChange | None:
        """The one statement that gave both messages."""
        edited = (each for each in self.statements if each.old and each.new)
        return next((e for e in edited if gives(e.old, old) and gives(e.new, new)), None)

    def explain(self, old: str, new: str) -> bool:
        """Whether a reader of the diff can see that the one message becomes the other."""
        if any(gives(each.old, old) or gives(each.new, new) for each in self.statements):
            return True
        # The words may be put together elsewhere, as in a helper or an exception's own class.
        stretches = [words_of(each) for both in differences(old, new) for each in both]
        phrases = (" ".join(w[n : n + 3]) for w in stretches for n in range(len(w) - 1))
        return any(f" {phrase} " in self._words for phrase in phrases)

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(words_of(self.lines))} "


def gives(statement: ErrorStatement | None, message: str) -> bool:
    """By its fixed words, since a library may hide its frames, and a group's members have none."""
    pieces = _fixed_words(statement.template) if statement else ()
    position, said = 0, _on_one_line(message)
    for piece in pieces:
        if (position := said.find(piece, position)) < 0:
            return False
    return bool(pieces)


def values_shown(statement: ErrorStatement, message: str) -> Counter[str]:
    """The words of the message that aren't the statement's own."""
    said = words_of("\n".join(own_sentences(message)))
    return Counter(said) - Counter(words_of(_FIELD.sub(" ", statement.template)))


@cache
def _fixed_words(template: str) -> tuple[str, ...]:
    pieces = [" ".join(each.split()) for each in _FIELD.split(_ALTERNATIVES.sub("{}", template))]
    return tuple(filter(None, pieces)) if re.search(r"[^\W\d]{2}", " ".join(pieces)) else ()


@lru_cache(maxsize=4)
def _on_one_line(message: str) -> str:
    return " ".join(message.split())
