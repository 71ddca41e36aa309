"""Whether a message says what was expected, and which forms or choices are allowed."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.gist import is_news, mentions, without_reprs
from errdiff.model.finding import finding

# From the verb to where the message turns to what it was given.
DEMAND = re.compile(
    r"\b(?:must|should|expect(?:s|ed|ing)?|requires?|needs?|ha(?:s|ve) to|wanted"
    r"|(?-i:one of)"
    r"|only (?:support|accept|allow|take)\w*|(?:supports?|accepts?) only|only be|supported for"
    r"|(?:valid|supported|allowed|accept\w+|available|existing|possible) "
    r"(?:\w+ ){0,2}(?:are|\w+(?=:\s)))"
    r"\b:?(?:.{0,300}?"
    r"(?=[,;:(]? \(?(?:but|got|received|found|while|however|given|instead)\b|, not\b|[:;] -?\d"
    r"|\.? *$)|.{300})",
    re.IGNORECASE | re.MULTILINE,
)
# A ban, or a bound that was crossed, implies the rule.
_IMPLIED = re.compile(
    r"(?i:can ?not (?:be|have|contain)|can't (?:be|contain)|not in (?:range )?[\[(]|not allowed"
    r"|out of (?:bounds|range)|exceeds?\b|mis-?match|not match|incompatible"
    r"|differ|not support|\bonly\b)| [<>!]=? "
)
_FORMS = {
    "an integer": r"int(?:eger)?s?",
    "a float": r"floats?",
    "a string": r"str(?:ing)?s?",
    "a boolean": r"bool(?:ean)?s?",
    # A tuple of one is no other form than its item.
    "a tuple or list": r"(?:tuple|list|sequence|iterable)s?(?! of (?:1|one)\b)",
    "a dict": r"dict(?:ionary|s)?|mapping",
    "a callable": r"callable",
}
_FORM = {name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE) for name, words in _FORMS.items()}
_CONCRETE = re.compile(
    r"\d|[<>`'\"]|\b(?:positive|negative|zero|scalar|number|[Tt]ensor|array|instance|same)"
    rf"|\b(?:{'|'.join(_FORMS.values())})\b|\b[A-Z][a-z]+"
)
_CHOICE = r"""[`'"]{1,2}[\w.-]{1,40}[`'"]{1,2}"""
_CHOICES = re.compile(
    rf"{_CHOICE}(?:(?:, |,? or ){_CHOICE})+"
    r"|(?:(?<=one of )|(?<=: ))[\w-]+(?:, [A-Za-z_][\w-]*){2,}"
    rf"|(?<=are: \[){_CHOICE}"
)
_MOST_CHOICES = 40  # nobody reads through more
_QUOTE_LIMIT = 70


def advantages(side: Contender, other: Contender) -> Iterator[Advantage]:
    ours, theirs = DEMAND.findall(side.gist), DEMAND.findall(other.gist)
    if choices := _choices(side, other):
        yield Advantage(finding("choices", facts=choices), Weight.PLAIN)
    elif ours and theirs:
        if forms := _further_forms(" ".join(ours), " ".join(theirs), other.gist):
            yield Advantage(finding("forms", forms=" or ".join(forms)), Weight.PLAIN)
    elif demand := next((d for d in ours if _is_informative(d, other.gist)), None):
        weight = Weight.SLIGHT if _IMPLIED.search(other.gist) else Weight.PLAIN
        yield Advantage(finding("expectation", words=shortened(demand)), weight)


def shortened(words: str) -> str:
    if len(words) <= _QUOTE_LIMIT:
        return words.rstrip(".")
    return words[:_QUOTE_LIMIT].rsplit(" ", 1)[0] + " …"


def _is_informative(demand: str, other: str) -> bool:
    asked = demand.partition(" ")[2]
    has_new_number = set(re.findall(r"\d+", asked)) - set(re.findall(r"\d+", other))
    return bool(_CONCRETE.search(asked) and (has_new_number or is_news(asked, other)))


def _choices(side: Contender, other: Contender) -> list[str]:
    """A list that grows or shrinks follows the library's features, so only its absence counts."""
    found = _CHOICES.search(side.gist)
    if not found or _CHOICES.search(other.gist):
        return []
    is_offered = found[0][0].isalpha() or DEMAND.search(side.gist[: found.start()])
    choices = [word for word in re.findall(r"[\w.-]+", found[0]) if word != "or"]
    if len(choices) > _MOST_CHOICES:
        return []
    theirs = without_reprs(other.gist)
    is_known = 2 * sum(mentions(choice, theirs) for choice in choices) >= len(choices)
    return choices if is_offered and not is_known else []


def _further_forms(ours: str, theirs: str, all_theirs: str) -> list[str]:
    our_forms = [name for name, form in _FORM.items() if form.search(ours)]
    their_forms = {name for name, form in _FORM.items() if form.search(theirs)}
    if not (their_forms and their_forms < set(our_forms) and " or " in ours):
        return []
    all_theirs = all_theirs.replace("number", "int float")
    return [name for name in our_forms if not _FORM[name].search(all_theirs)]
