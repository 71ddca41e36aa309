"""The words and numbers of a text, however it was copied."""

import re
import unicodedata

# Colour codes (also escaped, or with their ESC lost), escaped line ends, and HTML entities.
_NOISE = re.compile(r"(?:\\(?:x1b|u001b|033|e)|\x1b)?\[[0-9;]*m|\\[nrt]|&#?[a-z0-9]{2,6};")
# A capital ends a lower-case word, since lines get joined without a space.
WORD = re.compile(r"[a-z]+(?:_[a-z]+)*|[A-Z][A-Za-z]*(?:_[A-Za-z]+)*")
_TOKEN = re.compile(rf"{WORD.pattern}|[0-9]+")


def cleaned(text: str) -> str:
    return _NOISE.sub(" ", unicodedata.normalize("NFKC", text)).replace("\\_", "_")


def tokens(text: str) -> list[str]:
    return " ".join(_TOKEN.findall(cleaned(text))).lower().split()


def words(text: str) -> list[str]:
    return " ".join(WORD.findall(cleaned(text))).lower().split()
