"""A message's own words: what is left without its call stacks, dumps, footers and stock advice."""

import re

from errdiff.libraries import wording
from errdiff.messages.prose import prose_lines, sentences

# Whatever matters in a longer message, nobody finds.
_CHARACTERS = 4000
_STEM = 5
_TERSE_WORDS = 3
_BOILERPLATE = re.compile(
    "|".join([*wording.BOILERPLATE, r"https?://\S+", r"[\w.]+\.<locals>\."]), re.MULTILINE
)
# It fits any error, so it is no remedy for this one.
_STOCK_ADVICE = re.compile(
    r"\b(?:(?:fil|open|submit|rais)(?:e|t?ing)? an? (?:\w+ )?(?:bug|issue)|report (?:this|it|an?)\b"
    r"|run\w*(?: \w+){0,3}[ _]eagerly|contact (?:us|the)|try again|for debugging"
    r"|for (?:more|further) (?:info|detail|help))"
    r"|^\W*(?:please )?(?:see|refer to|consult)\b",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"the|and|for|but|not|was|are|has|have|with|that|this|from|you|your|must|should|can|cannot"
    r"|got|received|found|expected|invalid|value|argument|parameter|please|instead|error|type"
)
# NumPy 2 prints 5 as np.int64(5).
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:u?int|float)\d+\(([-+\w.]{1,40})\)")
_TOKEN = re.compile(r"\w+|\S")
_REPR = re.compile(
    r"(?<=[a-zA-Z])\((?=[^()]{0,80}\w=)(?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
    r"|<[\w.]+:? [^<>]*=[^<>]*>"
)


def gist(text: str) -> tuple[str, ...]:
    """Its sentences."""
    text = _NUMPY_SCALAR.sub(r"\1", _BOILERPLATE.sub("", text))
    lines = "\n".join(prose_lines(text))[:_CHARACTERS].split("\n")
    said = (sentence.strip() for line in lines for sentence in sentences(line))
    return tuple(s for s in said if re.search(r"\w", s) and not _STOCK_ADVICE.search(s))


def stems(text: str) -> set[str]:
    words = re.findall(r"[a-z]{3,}", text.lower())
    return {word.rstrip("s")[:_STEM] for word in words if not _FILLER.fullmatch(word)}


def is_rewritten(one: str, other: str) -> bool:
    """Whether the two have so few words in common that their subjects may differ."""
    few, many = sorted((stems(one), stems(other)), key=len)
    return 2 * len(few & many) < len(few)


def is_renamed(one: str, other: str) -> bool:
    """Whether they differ only in names that grew or shrank, as `dense` does to `dense_1`."""
    ours, theirs = _TOKEN.findall(one), _TOKEN.findall(other)
    changed = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    is_aligned = len(ours) == len(theirs) and bool(changed)
    return is_aligned and all((a + b).isidentifier() and (a in b or b in a) for a, b in changed)


def is_terse(text: str) -> bool:
    return len(stems(text)) <= _TERSE_WORDS


def says_all_of(text: str, other: str) -> bool:
    """Then whatever else `text` says was added on purpose, or taken out of `other`."""
    return stems(other) <= stems(text)


def without_reprs(text: str) -> str:
    """An object's fields are printed whether they matter or not."""
    return _REPR.sub(" ", text)


def is_news(sentence: str, other: str) -> bool:
    """Whether it says more than `other` does in other words."""
    own = stems(sentence)
    return 2 * len(own - stems(other)) >= len(own) > 0


def mentions(word: str, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(word)}s?(?![^\W_])", text, re.IGNORECASE))
