"""What rules read and find. Each says only where a side beats the other: grades are symmetric."""

from dataclasses import dataclass

from errdiff.messages.prose import without_frames
from errdiff.model.finding import Finding
from errdiff.model.result import Diagnostic

# The rules read no further, so that a huge message is graded in bounded time.
READ_LIMIT = 100_000


@dataclass(frozen=True)
class Contender:
    diagnostic: Diagnostic
    accepted: bool = False  # the library rightly takes this code


@dataclass(frozen=True)
class Advantage:
    """Something in which one side beats the other."""

    finding: Finding
    weighty: bool = True  # the others decide only where nothing weighty changed


def text_of(diagnostic: Diagnostic) -> str:
    return diagnostic.text[:READ_LIMIT]


def prose_of(diagnostic: Diagnostic) -> str:
    return without_frames(text_of(diagnostic))
