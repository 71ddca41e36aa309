"""The words for a grade's reasons."""

from collections.abc import Sequence

from errdiff.messages.changes import Change
from errdiff.messages.grading import Grading, Reason
from errdiff.render.defects import explanation

_EXAMPLES = 4

# By rule: for the new side's gain, and for its loss.
_ADVANTAGES = {
    "control-passes": (
        "fixed.py, which is correct code, now passes",
        "fixed.py, which is correct code, now fails",
    ),
    "clue": ("gains the clue “{clue}”", "loses the clue “{clue}”"),
    "dies": ("no longer {outcome}", "now {outcome}"),
    "dies-of": ("no longer {outcome} ({cause})", "now {outcome} ({cause})"),
    "stops-or-warns": ("the mistake now stops the script", "the mistake now draws only a warning"),
    "stops-or-silent": ("the mistake now stops the script", "the mistake goes silent"),
    "warns-or-silent": ("the mistake now draws a warning", "the mistake goes silent"),
    "accident": (
        "an accident inside the library ({type}) becomes a deliberate error",
        "a deliberate error becomes an accident inside the library ({type})",
    ),
    "facts": ("gains {facts}", "loses {facts}"),
    "own-check": (
        "now comes from the library's own check, not from a kernel or a dependency",
        "now comes from a kernel or a dependency, not from the library's own check",
    ),
    "stock-phrase": (
        "now explains itself, in place of a stock phrase",
        "no longer explains itself, and gives only a stock phrase",
    ),
    "names": ("now names {facts}", "no longer names {facts}"),
    "echo": ("now repeats what was passed: {facts}", "no longer repeats what was passed: {facts}"),
    "received": ("now says what it got: “{words}”", "no longer says what it got: “{words}”"),
    "expectation": (
        "now says what was expected: “{words}”",
        "no longer says what was expected: “{words}”",
    ),
    "choices": ("now lists the choices: {facts}", "no longer lists the choices: {facts}"),
    "forms": ("now says that {forms} is allowed", "no longer says that {forms} is allowed"),
    "cause": ("now names a cause: “{words}”", "no longer names a cause: “{words}”"),
    "remedy": ("gains a remedy: “{words}”", "loses its remedy: “{words}”"),
    "explanation": ("adds “{words}”", "drops “{words}”"),
    "not-buried": ("now comes to the point at once", "buries its point in a long message"),
    "cites-line": ("now cites the user's line", "no longer cites the user's line"),
    "short-traceback": (
        "its traceback shrinks from {many} frames to {few}",
        "its traceback grows from {few} frames to {many}",
    ),
    "nearer": (
        "moves towards the mistake, from line {far} to line {near}",
        "moves away from the mistake, from line {near} to line {far}",
    ),
}
_BLEMISHES = {
    "unfilled-template": "an unfilled template",
    "empty-quotation": "an empty quotation",
    "none-as-name": "None as a name",
    "bare-object-id": "a bare object id",
}
_ADVANTAGES |= {
    rule: (f"no longer prints {blemish}: {{example}}", f"prints {blemish}: {{example}}")
    for rule, blemish in _BLEMISHES.items()
}
# Those that read only one way.
_STATEMENTS = {
    "unmarked-passes": "the script passed, and now fails",
    "unmarked-fails": "the script now passes: any mistake in it goes silent",
    "same": "nothing changed",
    "now-accepted": "the library now takes this code, by design",
    "no-longer-accepted": "the library no longer takes this code, by design",
    "other-outcome": "the script now {outcome}, which tells no more than before",
    "other-type": "{old} becomes {new}, with no fact gained or lost",
    "other-statement": "another statement fails, with the same words",
    "other-remarks": "it warns or prints otherwise, with no fact about the mistake gained or lost",
    "wont-import": "the library no longer imports, so no message was graded",
    "other-accident": "one accident inside the library becomes another",
    "rewritten": "needs a person's eye: rewritten, with too little evidence for a grade",
    "trade-off": "needs a person's eye: it gains about as much as it loses",
    "contradiction": "needs a person's eye: the same sentence says “{new}” where it said “{old}”",
    "test-breaks": "a test that passed now fails",
    "test-dies": "a test that passed now {outcome}",
    "silent": "the mistake no longer draws this message",
    "no-longer-collected": "the tests here can no longer be collected",
    "intended": "needs a person's eye: {loss}, and the test was {change}",
    "new-test": "needs a person's eye: only a new or edited test shows it, which proves no loss",
    "other-class": "needs a person's eye: the test is given another class of exception",
    "newly-told": "needs a person's eye: this is new, and no test says whether it should come",
    "no-longer-told": "needs a person's eye: this is gone, and no test says whether it should come",
    "test-mended": "a test that failed now passes",
    "only-new": "a new message, under a test that the old side can't run",
    "details": "reworded, and only details differ",
    "reworded": "reworded, with no fact gained or lost",
}
_PLAINEST = ("dies", "dies-of", "stops-or-silent", "warns-or-silent", "accident", "clue")
_NOUNS = {"name": "user's name"}  # the other kinds of fact go by their ids


def reasons_of(graded: Grading | Change) -> tuple[str, ...]:
    return tuple(map(_worded, graded.reasons))


def main_reason(change: Change) -> str:
    """The one that explains the grade: for a regression, the plainest of its losses."""

    def weight(reason: Reason) -> tuple[bool, bool, bool]:
        fits_grade = (reason.effect == "loss") == change.is_regression
        return reason.decisive, fits_grade, reason.finding.rule in _PLAINEST

    return _worded(max(change.reasons, key=weight)) if change.reasons else ""


def _worded(reason: Reason) -> str:
    rule, fields = reason.finding.rule, reason.finding.fields
    if rule == "defect":
        return f"brings a defect ({fields['defect'].rule}): {explanation(fields['defect'])}"
    template = _STATEMENTS.get(rule) or _ADVANTAGES[rule][reason.effect == "loss"]
    if "loss" in fields:
        fields = fields | {"loss": _STATEMENTS[fields["loss"].rule]}
    if "facts" in fields:
        fields = {"facts": _facts(fields.get("kind"), fields["facts"])}
    return ("" if reason.decisive else "also ") + template.format_map(fields)


def _facts(kind: str | None, facts: Sequence[str]) -> str:
    examples = ", ".join(facts[:_EXAMPLES]) + (", …" if facts[_EXAMPLES:] else "")
    if kind is None:
        return examples
    return f"the {_NOUNS.get(kind, kind)}{'s' if facts[1:] else ''} {examples}"
