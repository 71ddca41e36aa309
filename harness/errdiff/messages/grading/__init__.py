"""Whether a diagnostic got better or worse, and why. The rules are in docs/grading.md."""

from collections.abc import Iterator

from errdiff.corpus.script import Script
from errdiff.messages.grading import (
    advice,
    blemishes,
    demands,
    endings,
    facts,
    length,
    location,
    subjects,
)
from errdiff.messages.grading.contradictions import contradiction
from errdiff.messages.grading.evidence import Advantage, Contender, to_the_point
from errdiff.messages.grading.gist import is_renamed, is_rewritten, is_terse
from errdiff.messages.grading.weighing import Grade, Grading, Reason, needs_review, undecided, weigh
from errdiff.messages.grading.written import Written, written_in
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Diagnostic, RaiseSite, Role
from errdiff.support import patterns

__all__ = ["Grade", "Grading", "Reason", "grade", "needs_review"]


def grade(
    old: Diagnostic,
    new: Diagnostic,
    case: CaseFacts,
    *,
    role: Role = "broken",
    old_accepted: bool = False,
    new_accepted: bool = False,
    frames: tuple[int | None, int | None] = (None, None),
    sites: tuple[RaiseSite | None, RaiseSite | None] = (None, None),
) -> Grading:
    if (old.outcome == "passes") != (new.outcome == "passes"):
        fails_now = old.outcome == "passes"
        if role == "fixed":
            passing = [Advantage(finding("control-passes"))]
            return weigh(gains=[], losses=passing) if fails_now else weigh(passing, losses=[])
        if case.lone and not _marks_a_mistake(case):
            # Nothing says whether this script should fail, so neither direction may slip by.
            rule = "unmarked-passes" if fails_now else "unmarked-fails"
            return weigh(gains=[], losses=[Advantage(finding(rule))])

    before = Contender(to_the_point(old, new, case), old_accepted, frames[0], sites[0])
    after = Contender(to_the_point(new, old, case), new_accepted, frames[1], sites[1])
    if role == "fixed":  # the clues and the code are those of broken.py
        case = CaseFacts(id=case.id)
    script = Script(case.id, case.code)
    user = written_in(script, {old.statement or "", new.statement or ""})
    gains = list(_advantages(after, before, case, script, user))
    losses = list(_advantages(before, after, case, script, user))
    if role == "fixed" and new.outcome == "passes":  # correct code deserves no warning
        gains, losses = [], []
    is_read = _are_errors_to_read(before, after)
    rewritten = is_read and is_rewritten(before.gist, after.gist)
    if gains or losses:
        grading = weigh(gains, losses, rewritten, (is_terse(before.gist), is_terse(after.gist)))
    elif rewritten:
        grading = undecided(finding("rewritten"))
    else:
        grading = undecided(_why_neutral(old, new, before, after))
    would_slip_by = grading.grade == "neutral" and not grading.needs_review
    if would_slip_by and is_read and (clash := contradiction(before.sentences, after.sentences)):
        return undecided(clash)
    return grading


def _advantages(
    side: Contender, other: Contender, case: CaseFacts, script: Script, user: Written
) -> Iterator[Advantage]:
    """In the order in which a person would give them."""
    ours, theirs = side.diagnostic, other.diagnostic
    yield from endings.advantages(side, other)
    if side.accepted or other.accepted:  # there is nothing to tell about code that is right
        return
    their_clues = patterns.clues_in(case.clues, theirs.text)
    for clue in patterns.clues_in(case.clues, ours.text):
        if clue not in their_clues:
            yield Advantage(finding("clue", clue=clue))
    if ours.outcome != theirs.outcome:
        return
    yield from blemishes.advantages(side, other, case.code)
    if _has_own_words(side, other):
        yield from advice.advantages(side, other)
        yield from demands.advantages(side, other)
        yield from subjects.advantages(side, other, user)
        yield from facts.advantages(side, other, user)
        yield from advice.explanations(side, other)
    yield from location.advantages(side, other, script)
    yield from length.advantages(side, other)


def _has_own_words(side: Contender, other: Contender) -> bool:
    """Whatever the interpreter mentions, it does so by chance. A space or a new name adds none."""
    ours, theirs = side.gist, other.gist
    if side.origin == "accident" or (side.origin == "stock" and other.origin != "stock"):
        return False
    is_respaced = ours != theirs and ours.replace(" ", "") == theirs.replace(" ", "")
    return not (is_respaced or is_renamed(ours, theirs))


def _are_errors_to_read(before: Contender, after: Contender) -> bool:
    if before.accepted or after.accepted or before.origin == after.origin == "accident":
        return False
    return before.diagnostic.outcome == after.diagnostic.outcome == "raises"


def _marks_a_mistake(case: CaseFacts) -> bool:
    script = Script(case.id, case.code)
    return bool(script.mistakes or script.marker_names)


def _why_neutral(old: Diagnostic, new: Diagnostic, before: Contender, after: Contender) -> Finding:
    if old == new:
        return finding("same")
    if before.accepted != after.accepted and old.outcome != new.outcome:
        return finding("now-accepted" if after.accepted else "no-longer-accepted")
    if old.outcome != new.outcome:
        return finding("other-outcome", outcome=new.outcome)
    if before.origin == after.origin == "accident" and old.message != new.message:
        return finding("other-accident")
    if old.type != new.type:
        return finding("other-type", old=old.type, new=new.type)
    if (old.message, old.chain) == (new.message, new.chain) and old.output != new.output:
        return finding("other-remarks")
    return finding("other-statement" if old.text == new.text else "reworded")
