"""What rules read and find. Each says only where a side beats the other: grades are symmetric."""

from dataclasses import dataclass

from msgspec.structs import replace

from errdiff.messages.prose import without_frames
from errdiff.messages.remarks import is_deprecation
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding
from errdiff.model.result import Diagnostic
from errdiff.support import patterns

# The rules read no further, so that a huge message is graded in bounded time.
READ_LIMIT = 100_000
ENTRY_LIMIT = 1000


@dataclass(frozen=True)
class Contender:
    diagnostic: Diagnostic
    accepted: bool = False  # the library rightly takes this code
    frames: int | None = None  # in its traceback


@dataclass(frozen=True)
class Advantage:
    """Something in which one side beats the other."""

    finding: Finding
    weighty: bool = True  # the others decide only where nothing weighty changed


def text_of(diagnostic: Diagnostic) -> str:
    return diagnostic.text[:READ_LIMIT]


def prose_of(diagnostic: Diagnostic) -> str:
    return without_frames(text_of(diagnostic))


def to_the_point(diagnostic: Diagnostic, other: Diagnostic, case: CaseFacts) -> Diagnostic:
    """Without the remarks that are beside the mistake, whose facts would pass for the error's."""

    def is_kept(entry: str) -> bool:
        if patterns.clues_in(case.clues, entry):
            return True
        if is_deprecation(entry):
            return diagnostic.outcome == "passes" and not case.clues
        return not (diagnostic.outcome == other.outcome == "raises" and error_differs)

    error_differs = (diagnostic.type, diagnostic.message) != (other.type, other.message)
    return replace(diagnostic, output=tuple(filter(is_kept, diagnostic.output[:ENTRY_LIMIT])))
