"""Messages that only one side could be asked for, since a test uses a name that the other lacks."""

from errdiff.messages.grading.proofs import UNPRINTABLE, Known
from errdiff.messages.grading.reasons import Harmless
from errdiff.messages.raising_line import raising_line
from errdiff.messages.statements.statement import ErrorStatement
from errdiff.workflows.compare.intent import Findings, Intent
from errdiff.workflows.compare.told import Message


def follow_renames(found: Findings) -> None:
    """A renamed function is known by the statement that raises, or by its edited test."""
    statements = found.source.changes
    successors = {
        change.new: earlier
        for change in statements
        if change.old and change.new
        if (earlier := [each for each in found.only_old if _comes_from(each[1], change.old)])
    }
    added = [change.new for change in statements if change.new and not change.old]
    for test, message, instead in found.only_new:
        known = Known(message.facts, is_mistake=False)
        earlier = next((own for new, own in successors.items() if _comes_from(message, new)), [])
        is_new = any(_comes_from(message, statement) for statement in added)
        if is_new:
            earlier = [each for each in found.only_old if each[0] == test]
        if earlier:
            # The two tests may pass other values, so it proves nothing.
            was_in, before = min(earlier, key=lambda each: each[0] != test)
            intent = Intent("edited" if was_in == test else "added", is_record=False)
            found.add_change(test, (before.result, message.result), known, intent)
        elif instead and (is_new or UNPRINTABLE in message.result.text):
            results = instead, message.result
            reason = Harmless("a new message, under a test that the old side can't run")
            found.add_change(test, results, known, Intent("added", is_record=False), reason)


def _comes_from(message: Message, statement: ErrorStatement) -> bool:
    """A library may hide the statement's frame."""
    place = raising_line(message.result.raw)
    lines = [(place.file, place.line)] if place else []
    return statement.is_among({*lines, *message.told.reached})
