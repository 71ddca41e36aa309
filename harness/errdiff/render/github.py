"""GitHub's workflow commands, in which any message stays text."""

from collections.abc import Iterable, Mapping
from typing import Literal

ANNOTATION_LIMIT = 50  # GitHub keeps no more for a job


def command(
    level: Literal["error", "warning"], fields: Mapping[str, str], lines: Iterable[str]
) -> str:
    listed = ",".join(f"{name}={_as_property(value)}" for name, value in fields.items())
    message = "\n".join(lines)
    return f"::{level} {listed}::{_as_data(message)}"


def _as_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _as_property(text: str) -> str:
    return _as_data(text).replace(":", "%3A").replace(",", "%2C")
