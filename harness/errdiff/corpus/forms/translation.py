"""What a report becomes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    code: str
    is_verbatim: bool = False  # it was a plain script already
    skipped: tuple[str, ...] = ()  # the lines that are never run
    installs: tuple[str, ...] = ()  # the requirements that those would have installed
