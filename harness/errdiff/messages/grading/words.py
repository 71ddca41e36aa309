"""A message as a row of words, and what became of them."""

import difflib
import re
from collections.abc import Sequence

from errdiff.libraries import wording
from errdiff.messages.prose import prose_lines, sentences, without_frames

_WORD = re.compile(r"[(\[][-\d, ]{1,200}[)\]]|(?:(?<!\w)-(?=\d))?\w+(?:\.\w+)*|[<>=!]=|[<>=+*/%]")
_BOILERPLATE = re.compile("|".join(wording.BOILERPLATE), re.MULTILINE)
_WORDS_LIMIT = 1500  # matching is quadratic
_RELATED = 0.5  # with a smaller share of common words, stray matches would only shred both texts
_QUOTED_LIMIT = 80


def words_of(text: str) -> list[str]:
    """Without punctuation, and without the capital that begins a sentence."""
    return [word.lower() if word.istitle() else word for word in _WORD.findall(text)]


def own_sentences(text: str) -> list[str]:
    """Without the call stacks, dumps and footers that libraries put round them."""
    said = (each for line in prose_lines(_BOILERPLATE.sub("", text)) for each in sentences(line))
    return [each for each in said if re.search(r"\w", each)]


def keeps_every_sentence(old: str, new: str) -> bool:
    whole = f" {' '.join(words_of(without_frames(new)))} "
    said = (each for line in without_frames(old).split("\n") for each in sentences(line))
    return all(f" {' '.join(words)} " in whole for words in map(words_of, said) if words)


def is_part_of(few: Sequence[str], many: Sequence[str]) -> bool:
    """In the same order."""
    rest = iter(many)
    return all(word in rest for word in few)


def differences(old: str, new: str) -> list[tuple[str, str]]:
    """Each stretch that went, with what came in its place."""
    texts = without_frames(old), without_frames(new)
    found = [list(_WORD.finditer(text))[:_WORDS_LIMIT] for text in texts]
    before, after = (words_of(text)[:_WORDS_LIMIT] for text in texts)
    matcher = difflib.SequenceMatcher(a=before, b=after, autojunk=False)

    def stretch(side: int, start: int, end: int) -> str:
        words = found[side][start:end]
        return " ".join(texts[side][words[0].start() : words[-1].end()].split()) if words else ""

    if matcher.ratio() < _RELATED and not is_part_of(after, before):
        return [(stretch(0, 0, len(before)), stretch(1, 0, len(after)))]
    opcodes = (rest for tag, *rest in matcher.get_opcodes() if tag != "equal")
    return [(stretch(0, i, j), stretch(1, k, m)) for i, j, k, m in opcodes]


def quoted(text: str) -> str:
    return f"“{text[:_QUOTED_LIMIT]}{'…' if text[_QUOTED_LIMIT:] else ''}”"
