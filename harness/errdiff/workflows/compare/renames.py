"""Messages that only one side could be asked for, since a test uses a name that the other lacks."""

from collections.abc import Sequence

from errdiff.messages.grading import Reason
from errdiff.messages.raising_line import raising_line
from errdiff.messages.statements.pairing import StatementChange
from errdiff.messages.statements.statement import ErrorStatement
from errdiff.model.finding import finding
from errdiff.workflows.compare.intent import Findings, Intent
from errdiff.workflows.compare.told import Message


def follow_renames(found: Findings, statements: Sequence[StatementChange]) -> None:
    """A renamed function is known by the statement that raises, or by its edited test."""
    successors = {
        change.new: earlier
        for change in statements
        if change.old and change.new
        if (earlier := [each for each in found.only_old if _comes_from(each[1], change.old)])
    }
    added = [change.new for change in statements if change.new and not change.old]
    for test, message, instead in found.only_new:
        earlier = next((own for new, own in successors.items() if _comes_from(message, new)), [])
        is_new = any(_comes_from(message, statement) for statement in added)
        if is_new:
            earlier = [each for each in found.only_old if each[0] == test]
        if earlier:
            # The two tests may pass other values, so it proves nothing.
            was_in, before = min(earlier, key=lambda each: each[0] != test)
            intent = Intent("edited" if was_in == test else "added", is_record=False)
            found.add_change(test, (before.result, message.result), message.facts, intent)
        elif is_new and instead:
            results = instead, message.result
            verdict = Reason(finding("only-new"), "none")
            found.add_change(test, results, message.facts, Intent("added"), verdict)


def _comes_from(message: Message, statement: ErrorStatement) -> bool:
    """A library may hide the statement's frame."""
    place = raising_line(message.result.raw)
    lines = [(place.file, place.line)] if place else []
    return statement.is_among({*lines, *message.told.reached})
