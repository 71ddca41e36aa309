"""Short names for content, by which things are kept in the cache."""

import hashlib
from pathlib import Path

import msgspec

from errdiff.support.errors import UsageError


def digest(content: object, length: int = 12) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:length]


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror})", "mend or remove it") from None
