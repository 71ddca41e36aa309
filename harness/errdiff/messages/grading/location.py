"""Whether an error points at the mistake, or somewhere after it."""

import re
from collections.abc import Iterator

from errdiff.corpus.script import Script, Statement
from errdiff.messages.grading.evidence import Advantage, Contender, Weight
from errdiff.model.finding import finding
from errdiff.model.result import Diagnostic

# Normalising leaves a number, and no folder, only on the script's own lines.
_OWN_LINE = re.compile(r'File "[^"/<\n]+", line \d+|(?<![^\s(])[\w.-]+\.py:\d+(?!\d|: \w*Warning)')


def advantages(side: Contender, other: Contender, script: Script) -> Iterator[Advantage]:
    ours, theirs = side.diagnostic, other.diagnostic
    if _cites_script(side) and not _cites_script(other) and not _at_mistake(theirs, script):
        yield Advantage(finding("cites-line"), Weight.PLAIN)
    here, there = _statement(ours, script), _statement(theirs, script)
    if here and there and _is_nearer(here, there, script):
        near, far = here.lines[0], there.lines[0]
        yield Advantage(finding("nearer", near=near, far=far), Weight.PLAIN)


def _cites_script(side: Contender) -> bool:
    return bool(_OWN_LINE.search(side.text))


def _at_mistake(diagnostic: Diagnostic, script: Script) -> bool:
    return _statement(diagnostic, script) in script.mistakes


def _statement(diagnostic: Diagnostic, script: Script) -> Statement | None:
    matching = [s for s in script.statements if s.text == diagnostic.statement]
    return matching[0] if len(matching) == 1 else None


def _is_nearer(here: Statement, there: Statement, script: Script) -> bool:
    if here in script.mistakes or there in script.mistakes:
        return there not in script.mistakes
    # An error follows its mistake, so the sooner the nearer. Only the top level runs in order.
    rows = script.code.split("\n")
    if any(rows[statement.lines[0] - 1][:1].isspace() for statement in (here, there)):
        return False
    first_mistake = min((statement.lines[0] for statement in script.mistakes), default=0)
    return first_mistake < here.lines[0] < there.lines[0]
