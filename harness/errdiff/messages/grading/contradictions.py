"""A sentence that keeps its words, and changes its claim. Only a person can tell which is true."""

import re

from errdiff.messages.grading.gist import without_reprs
from errdiff.model.finding import Finding, finding

_SLOT = re.compile(
    # A whole number. Longer ones are addresses, and one with a fraction may be random or a version.
    r"((?<![\w.=])-?\d{1,6}(?!\w|\.\d)"
    r"|(?<= )[<>]=?(?= )|\b(?:greater|larger|smaller|less|fewer|more)(?= than\b)"
    r"|(?<=\bat )(?:least|most)\b"
    r"|(?<=\bargument )\w+(?:\[\d+\])?(?= of\b))"
)
_SYNONYMS = {"larger": "greater", "more": "greater", "smaller": "less", "fewer": "less"}


def contradiction(old: tuple[str, ...], new: tuple[str, ...]) -> Finding | None:
    """The first slot in which sentences with the same fixed words disagree."""
    before, after = _slots(old, but=new), _slots(new, but=old)
    for words, slots in before.items():
        for said, says in zip(slots, after.get(words, ()), strict=False):
            if _SYNONYMS.get(said, said) != _SYNONYMS.get(says, says):
                return finding("contradiction", old=said, new=says)
    return None


def _slots(sentences: tuple[str, ...], but: tuple[str, ...]) -> dict[tuple[str, ...], list[str]]:
    """By each sentence's fixed words."""
    split = (_SLOT.split(without_reprs(sentence)) for sentence in sentences if sentence not in but)
    return {tuple(parts[::2]): parts[1::2] for parts in split}
