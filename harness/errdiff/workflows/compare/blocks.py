"""Pairing what one test's blocks got on the two sides."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import asdict, replace

from errdiff.corpus.script import Script
from errdiff.execution.suite.records import BlockRun, TestRun, Trouble
from errdiff.messages.changes import differ
from errdiff.messages.gaps import Blamed
from errdiff.messages.missing_name import is_private, missing_name
from errdiff.messages.normalize import diagnose, normalize
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding, finding
from errdiff.model.observation import Observation, Remarks
from errdiff.model.result import Diagnostic, Result


@dataclass(frozen=True, kw_only=True)
class BlockPair:
    test: str  # pytest's id
    facts: CaseFacts  # its id is the results' `case`, and its path the file of the block
    line: int
    old: Result
    new: Result

    @property
    def differs(self) -> bool:
        return differ(self.old, self.new)


@dataclass(frozen=True)
class NotRun:
    case: str  # a block's name; or pytest's id of a test, a class, a file or a folder
    side: Blamed
    reason: Finding


def pair_blocks(
    test: str, old: TestRun, new: TestRun, labels: tuple[str, str]
) -> Iterator[BlockPair | NotRun]:
    before, after = ({block.place: block for block in run.blocks} for run in (old, new))
    places = sorted(before.keys() | after.keys())
    for number, place in enumerate(places, 1):
        name = test if number == 1 else f"{test} (block {number})"
        if place not in before:
            yield NotRun(name, "old", reason_for(old.trouble))
        elif place not in after:
            yield NotRun(name, "new", reason_for(new.trouble))
        else:
            yield _pair(test, name, before[place], after[place], labels)
    if not places and (old.trouble or new.trouble):
        yield blamed(test, old.trouble, new.trouble)


def blamed(case: str, old: Trouble | None, new: Trouble | None) -> NotRun:
    return NotRun(case, _side(old is not None, new is not None), reason_for(new or old))


def reason_for(trouble: Trouble | None) -> Finding:
    if trouble is None:
        return finding("test-passes-by")
    return finding(f"test-{trouble.kind}", words=trouble.words)


def _pair(
    test: str, name: str, old: BlockRun, new: BlockRun, labels: tuple[str, str]
) -> BlockPair | NotRun:
    before, after = _result(name, labels[0], old), _result(name, labels[1], new)
    differs = before.diagnostic != after.diagnostic
    lacking = _lacking(old, before, differs), _lacking(new, after, differs)
    if any(lacking):
        reason = finding("test-lacks-name", name=lacking[1] or lacking[0])
        return NotRun(name, _side(*map(bool, lacking)), reason)
    if not differs and after.outcome in ("crashes", "hangs"):
        return NotRun(name, "both", finding(f"test-{after.outcome}", words=after.message or ""))
    # Not `lone`: that the test expects an error says that this is a mistake.
    facts = CaseFacts(id=name, title=test, path=new.file, code=textwrap.dedent(new.code))
    return BlockPair(test=test, facts=facts, line=new.place[-2], old=before, new=after)


def _side(old: bool, new: bool) -> Blamed:
    return "both" if old and new else "old" if old else "new"


def _lacking(block: BlockRun, result: Result, differs: bool) -> str | None:
    """A test may well be about a name that is missing, and then expects that very error."""
    name = missing_name(block.observation, result.statement or "")
    return name if name and (not block.is_expected or (differs and is_private(name))) else None


def _result(name: str, label: str, block: BlockRun) -> Result:
    # With remarks, though none, it is read by today's rules.
    raw = replace(block.observation, remarks=Remarks(), reached=block.reached)
    return Result(
        **asdict(_diagnostic(block, raw)),
        case=name,
        env=label,
        script="broken",
        mode="warm" if raw.forked else "cold",
        frames=raw.frames_shown,
        reading=raw.reading,
        raw=raw,
    )


def _diagnostic(block: BlockRun, raw: Observation) -> Diagnostic:
    function = _function(block.code)
    # A block that is a call has no frame of its own in the traceback.
    lines = [block.place[-2], *raw.script_lines] if raw.outcome != "passes" else []
    statements = [function.statement_at(line - block.first_line + 1) for line in lines]
    return replace(
        diagnose(raw, Script(block.file, "")),
        statement=next((statement.text for statement in statements[::-1] if statement), None),
        output=tuple(dict.fromkeys(normalize(warning, raw) for warning in block.warnings)),
    )


@lru_cache(maxsize=16)
def _function(code: str) -> Script:
    """Only the function around a block is read, and once: a test file may have 10,000 lines."""
    return Script("", code)
