"""Whether a message names the cause, or offers a remedy."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.demands import shortened
from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.gist import is_news, says_all_of, stems, without_reprs
from errdiff.model.finding import finding

_VERBS = (
    "use|pass|set|call|try|ensure|add|provide|specify|replace|remove|convert|cast|wrap|install"
    "|register|reshape|revise|rename|increase|reduce|build|compile|define|create|upgrade"
)
_REMEDY = re.compile(
    r"\b(?:did you mean|please \w+|make sure|to (?:fix|avoid|resolve|solve) this|consider \w+ing"
    r"|you (?:can|could|should|may(?! have)|might want|need to|must|have to) (?!not)|try \w+ing"
    r"|hint:|tip:|alternatively|needs? to be \w+ed\b)"
    rf"|(?:^|[;:,] (?:or |so |then )?)(?:{_VERBS}) "
    # Then the word is a noun, or a function's name: "add got incompatible shapes".
    r"(?!arguments|stack|failed|of |to |is |\w+ to \w+ is"
    r"|(?:got|does|must|cannot|requires|expects|expected|takes)\b)"
    r"|\b(?:use|using|call|pass|do) (?=.{0,120}\binstead\b)",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"\b(?:because|caused by|likely|probably|perhaps|maybe|did you forget"
    r"|(?:may|might) have|(?:typically|usually|often|this) (?:means|happens|occurs|indicates)"
    r"|(?:can|may|could) (?:happen|occur|mean))\b|\b(?:is|are|did|do|have) (?:this|you)\b.*\?",
    re.IGNORECASE,
)
_WORDS_THAT_EXPLAIN = 4
_QUALIFIER = re.compile(r"\b\w+\.(?=[A-Za-z_])")
_CODE = re.compile(r"`([^`\n]{1,80})`|\b(\w{1,40}=[\w.]*\w)")


def advantages(side: Contender, other: Contender) -> Iterator[Advantage]:
    for rule, pattern in (("cause", _CAUSE), ("remedy", _REMEDY)):
        if _found(pattern, other):
            continue
        if news := [words for words in _found(pattern, side) if is_news(words, other.gist)]:
            yield Advantage(finding(rule, words=shortened(news[0])), Weight.PLAIN)
    code = _further_code(side, other)
    if code and _found(_REMEDY, other) and not _further_code(other, side):
        weight = Weight.PLAIN if says_all_of(side.gist, other.gist) else Weight.SLIGHT
        yield Advantage(finding("facts", kind="suggestion", facts=code), weight)


def explanations(side: Contender, other: Contender) -> Iterator[Advantage]:
    """A sentence that no pattern knows, beside all that the other side says."""
    if not (other.sentences and says_all_of(side.gist, other.gist)):
        return
    known = stems(other.gist)
    for sentence in side.sentences:
        added = len(stems(without_reprs(sentence)) - known)
        if added < _WORDS_THAT_EXPLAIN or _CAUSE.search(sentence) or _REMEDY.search(sentence):
            continue
        rest = side.gist.replace(sentence, "")
        if other.gist in side.gist or (known and says_all_of(rest, other.gist)):
            weight = Weight.PLAIN if added >= len(known) else Weight.SLIGHT
            yield Advantage(finding("explanation", words=shortened(sentence)), weight)
            return


def without_remedies(gist: str) -> str:
    """Each sentence up to where its remedy begins."""
    return "\n".join(_REMEDY.split(sentence, maxsplit=1)[0] for sentence in gist.split("\n"))


def _found(pattern: re.Pattern[str], side: Contender) -> list[str]:
    """Each from its first telling word to the end of its sentence."""
    matches = filter(None, map(pattern.search, side.sentences))
    return [
        re.sub(r"^[;:,] (?:or |so |then )?", "", match.string[match.start() :]) for match in matches
    ]


def _further_code(side: Contender, other: Contender) -> list[str]:
    proposed = ("".join(code) for words in _found(_REMEDY, side) for code in _CODE.findall(words))
    # A name that moved to another module, or is spelt out with its own, is the same advice.
    known = f"{other.prose}\n{_QUALIFIER.sub('', other.prose)}"
    return [code for code in dict.fromkeys(proposed) if _last_name(code) not in known]


def _last_name(code: str) -> str:
    return code.rpartition(".")[2]
