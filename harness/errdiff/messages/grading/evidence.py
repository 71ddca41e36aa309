"""What rules read and find. Each says only where a side beats the other: grades are symmetric."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from msgspec.structs import replace

from errdiff.messages.grading.gist import gist
from errdiff.messages.grading.origin import Origin, origin_of
from errdiff.messages.prose import without_frames
from errdiff.messages.remarks import is_deprecation
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding
from errdiff.model.result import Diagnostic, RaiseSite
from errdiff.support import patterns

# The rules read no further, so that a huge message is graded in bounded time.
READ_LIMIT = 20_000
ENTRY_LIMIT = 1000


@dataclass(frozen=True)
class Contender:
    diagnostic: Diagnostic
    accepted: bool = False  # the library rightly takes this code
    frames: int | None = None  # in its traceback
    site: RaiseSite | None = None

    @cached_property
    def text(self) -> str:
        return self.diagnostic.text[:READ_LIMIT]

    @cached_property
    def prose(self) -> str:
        """Wherever it may mention something, dumps and earlier exceptions included."""
        return without_frames(self.text)

    @cached_property
    def sentences(self) -> tuple[str, ...]:
        """What it states."""
        return gist(replace(self.diagnostic, chain=()).text[:READ_LIMIT])

    @cached_property
    def gist(self) -> str:
        return "\n".join(self.sentences)

    @cached_property
    def origin(self) -> Origin:
        message = (self.diagnostic.message or "")[:READ_LIMIT]
        return origin_of(replace(self.diagnostic, message=message), self.sentences, self.site)


class Weight(IntEnum):
    SLIGHT = 1  # decides nothing alone
    PLAIN = 3
    GRAVE = 100  # overrules all the rest


@dataclass(frozen=True)
class Advantage:
    """Something in which one side beats the other."""

    finding: Finding
    weight: Weight = Weight.GRAVE


def to_the_point(diagnostic: Diagnostic, other: Diagnostic, case: CaseFacts) -> Diagnostic:
    """Without the remarks that are beside the mistake, whose facts would pass for the error's."""

    def is_kept(entry: str) -> bool:
        has_clue = not told.issuperset(patterns.clues_in(case.clues, entry))
        if is_deprecation(entry):  # which may well name the very function that fails
            return diagnostic.outcome == "passes" and (has_clue or not case.clues)
        both_raise = diagnostic.outcome == other.outcome == "raises"
        return has_clue or not (both_raise and (error_differs or case.clues))

    told = set(patterns.clues_in(case.clues, replace(diagnostic, output=()).text))
    error_differs = (diagnostic.type, diagnostic.message) != (other.type, other.message)
    return replace(diagnostic, output=tuple(filter(is_kept, diagnostic.output[:ENTRY_LIMIT])))
