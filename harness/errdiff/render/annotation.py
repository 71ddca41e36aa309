"""GitHub's workflow commands, in which any message stays text."""

from collections.abc import Mapping


def annotation(level: str, fields: Mapping[str, str], message: str) -> str:
    listed = ",".join(f"{name}={_as_property(value)}" for name, value in fields.items())
    return f"::{level} {listed}::{_as_data(message)}"


def _as_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _as_property(text: str) -> str:
    return _as_data(text).replace(":", "%3A").replace(",", "%2C")
