"""From what sessions left on a board to records."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from errdiff.execution.suite.records import BlockRun, FileRun, SuiteRun, TestRun, Trouble
from errdiff.messages.normalize import normalize
from errdiff.model.observation import Observation, Raised
from errdiff.probe.suite import COPY
from errdiff.probe.suite.board import COLLECTED, LISTING, TEST, Board

Endings = Mapping[str, Observation]  # how each session ended, by its name


def read_suite(board: Board, endings: Endings, *, forked: bool) -> SuiteRun:
    run = SuiteRun(is_complete=board.is_finished())
    for listing in board.read(LISTING)[:1]:
        run.troubles = _troubles(listing, endings)
        for file in listing["files"]:
            if collections := board.read(COLLECTED, file):
                names = [name for collection in collections for name in collection["tests"]]
                tests = {name: _test(board.read(TEST, name), endings, forked) for name in names}
                run.files[file] = FileRun(tests=tests, troubles=_troubles(collections[0], endings))
    return run


def death(ending: Observation) -> Trouble:
    if ending.signal == "SIGALRM" or ending.outcome == "hangs":
        return Trouble("hangs")
    cause = "out of memory" if ending.out_of_memory else ending.signal
    return Trouble("crashes", cause or f"exit status {ending.exit_status}")


def last_words(ending: Observation) -> str:
    """Of a session that didn't get as far as its tests."""
    if ending.signal or ending.out_of_memory:
        return death(ending).words or "it ran out of time"
    output = f"{ending.stdout}\n{ending.stderr}"
    lines = re.findall(r"(?m)^(?:E {3}|ERROR: )(\S.*)", output) or output.strip().split("\n")
    return normalize(lines[-1], ending)[:300] or death(ending).words


def _troubles(entry: dict[str, Any], endings: Endings) -> dict[str, Trouble]:
    return {name: _trouble(found, endings) for name, found in entry["troubles"].items()}


def _trouble(found: dict[str, Any], endings: Endings) -> Trouble:
    words = found["words"]
    for ending in endings.values():
        words = normalize(words, ending) if ending.scratch in words else words
    return Trouble(found["kind"], normalize(words, next(iter(endings.values()), None)))


def _test(events: list[dict[str, Any]], endings: Endings, forked: bool) -> TestRun:
    ending = endings.get(events[0]["session"]) if events else None
    if ending is None:
        return TestRun(trouble=Trouble("unstarted", "its result was lost"))
    trouble: Trouble | None = death(ending)
    seconds = 0.0
    # Until it closes, a block ends as its session did.
    dying = replace(
        ending,
        outcome="hangs" if death(ending).kind == "hangs" else "crashes",
        # The output is the whole session's, and may be long.
        stdout="",
        stderr="",
        remarks=None,
        exceptions=(),
        forked=forked,
        seconds=0.0,
    )
    living = replace(dying, stack=(), exit_status=None, signal=None, out_of_memory=False)
    blocks: dict[tuple[int, ...], BlockRun] = {}
    for event in events:
        if opened := event.get("opened"):
            blocks[tuple(opened["place"])] = BlockRun(
                place=tuple(opened["place"]),
                file=opened["path"].removeprefix(f"{ending.scratch}/work/{COPY}/"),
                code=opened["code"],
                first_line=opened["first_line"],
                observation=replace(dying, script_path=opened["path"]),
            )
        elif (place := tuple(event.get("closed", ()))) in blocks:
            blocks[place] = _closed(blocks[place], event, living)
        elif "dropped" in event:
            blocks.pop(tuple(event["dropped"]), None)
        elif "seconds" in event:
            seconds = event["seconds"]
            trouble = event["trouble"] and _trouble(event["trouble"], {"": ending})
    return TestRun(blocks=tuple(blocks.values()), trouble=trouble, seconds=seconds)


def _closed(block: BlockRun, event: dict[str, Any], living: Observation) -> BlockRun:
    observation = replace(
        living,
        outcome="raises" if event["exceptions"] else "passes",
        exceptions=msgspec.convert(event["exceptions"], tuple[Raised, ...]),
        stderr="".join(f"{warning}\n" for warning in event["warnings"]),
        script_path=block.observation.script_path,
    )
    return replace(
        block,
        observation=observation,
        is_expected=event["is_expected"],
        warnings=tuple(event["warnings"]),
        reached=tuple((file, line) for file, line in event["reached"]),
    )
