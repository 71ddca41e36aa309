"""How a script ends: with the library's check, an error from below, an accident, or none."""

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
    if other.origin == "accident" and side.origin != "accident":
        yield Advantage(finding("accident", type=theirs.short_type))
    elif other.origin == "stock" and side.site and side.origin in ("check", "compiled", "unknown"):
        yield Advantage(finding("stock-phrase"), Weight.PLAIN)
    elif _is_own_check(side, other):
        yield Advantage(finding("own-check"), Weight.PLAIN)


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
