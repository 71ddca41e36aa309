"""How a script ends: with the library's check, an error from below, an accident, or none."""

import re
from collections.abc import Iterator

from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.messages.grading.gist import is_rewritten
from errdiff.model.finding import finding


def advantages(side: Contender, other: Contender) -> Iterator[Advantage]:
    ours, theirs = side.diagnostic, other.diagnostic
    if theirs.outcome in ("crashes", "hangs") and ours.outcome in ("raises", "passes"):
        rule = "dies-of" if theirs.message else "dies"
        yield Advantage(finding(rule, outcome=theirs.outcome, cause=theirs.message))
    if theirs.outcome == "passes" and not other.accepted:
        if ours.outcome != "passes":
            yield Advantage(finding("stops-or-warns" if theirs.output else "stops-or-silent"))
        elif ours.output and not theirs.output and not side.accepted:
            yield Advantage(finding("warns-or-silent"))
    if ours.outcome != "raises" or side.gist == other.gist:  # the same words help the same
        return
    if other.origin == "accident":
        if not (side.origin == "accident" or _repeats(side, other) or _is_inner_stock_phrase(side)):
            yield Advantage(finding("accident", type=theirs.short_type))
    elif other.origin == "stock" and side.site and side.origin in ("check", "compiled", "unknown"):
        yield Advantage(finding("stock-phrase"), Weight.PLAIN)
    elif _is_own_check(side, other):
        yield Advantage(finding("own-check"), Weight.PLAIN)


def _repeats(side: Contender, accident: Contender) -> bool:
    """Words that are put in front of an accident make no check of it."""
    is_same_line = side.site is not None and side.site == accident.site
    return is_same_line and any(said in side.gist for said in accident.sentences[:1])


def _is_inner_stock_phrase(side: Contender) -> bool:
    """One about a call or a name that isn't the user's helps no more than an accident."""
    if side.origin != "stock" or side.site is None or side.site.place == "script":
        return False
    written = re.findall(r"\w{3,}", side.diagnostic.statement or "")
    return set(written).isdisjoint(re.findall(r"\w+", side.sentences[0]))


def _is_own_check(side: Contender, other: Contender) -> bool:
    rewritten = is_rewritten(side.gist, other.gist)
    other_type = side.diagnostic.type != other.diagnostic.type
    match side.origin, other.origin:
        case "check", "below":
            return rewritten or other_type
        case "check", "compiled":  # which may be a check of the library's too
            return rewritten and other_type
        case "unknown", "below":  # new words alone may be the dependency's own rewording
            return other_type and not (side.site and side.site.place == "script")
    return False
