"""Pytest sessions as jobs of the pool, started again for as long as deaths leave work undone."""

import itertools
import json
import math
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from errdiff.corpus.case import case_in_memory
from errdiff.corpus.script import Script
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job, Replay
from errdiff.execution.pool import Pool
from errdiff.execution.suite.reading import death, last_words, read_suite
from errdiff.execution.suite.records import SuiteRun, Trouble
from errdiff.model.observation import Observation
from errdiff.probe.suite import SESSION_SECONDS
from errdiff.probe.suite.board import COLLECTED, FINISHED, SESSION, TEST, Board
from errdiff.support import progress
from errdiff.support.errors import UnavailableError
from errdiff.support.plural import plural

_LOADING_FACTOR = 3  # importing a library and a large test file may take longer than a test


@dataclass(frozen=True, kw_only=True)
class Task:
    """Tests for one side, which its sessions share out among themselves."""

    side: Environment
    setting: Mapping[str, object]  # the part of a plan that is the same for all of a side's tasks
    only: Mapping[str, Sequence[str]] | None = None  # pytest's ids, by file
    known: Collection[str] = ()  # files to leave out
    forks: bool = False  # each test runs alone, and the first death ends the task


@dataclass
class _Work:
    task: Task
    board: Board
    plan: Path
    endings: dict[str, Observation] = field(default_factory=dict)
    done: int = -1  # how far it had got before the latest round


def probe_job(name: str, side: Environment, module: str, arguments: str, timeout: float) -> Job:
    """A job that calls `main` in one of the modules of `probe/suite`."""
    code = f"from _errdiff_probe.suite.{module} import main\n\nmain({arguments})\n"
    case = case_in_memory(name, {"broken": Script("errdiff_session.py", code)}, timeout)
    return Job(case, side, ("broken",), doubted=())


def ending_of(replay: Replay) -> Observation:
    if replay.result.raw is None:
        raise replay.error or UnavailableError("A session of pytest was lost", "run it again")
    return replay.result.raw


def run_tasks(
    pool: Pool, tasks: Sequence[Task], folder: Path, timeout: float, doing: str
) -> list[SuiteRun]:
    seconds = math.ceil(timeout)
    works = [_laid_out(task, folder, seconds) for task in tasks]
    numbers = itertools.count()

    def so_far() -> str:
        return f"{plural(sum(work.board.count(TEST) for work in works), 'test')} so far"

    limit = SESSION_SECONDS + (2 * _LOADING_FACTOR + 2) * seconds
    with progress.step(doing, so_far):
        while waiting := [work for work in works if _deserves_round(work)]:
            # Each session pays for an import, so there are no more than can run at once.
            share = math.ceil(pool.settings.worker_count / len(waiting))
            sessions = {
                f"session-{next(numbers)}": work
                for work in waiting
                for _ in range(_session_count(work.task, share))
            }
            jobs = [
                probe_job(name, work.task.side, "session", f"{str(work.plan)!a}, {name!a}", limit)
                for name, work in sessions.items()
            ]
            for replay in pool.run(jobs):
                _note_ending(sessions[replay.result.case], replay.result.case, ending_of(replay))
    return [_result(work) for work in works]


def _laid_out(task: Task, folder: Path, seconds: int) -> _Work:
    board = Board(tempfile.mkdtemp(prefix="board-", dir=folder))
    for file in task.known:
        board.claim(FINISHED, file)
    plan = {**task.setting, "board": board.folder, "only": task.only, "forks": task.forks}
    plan |= {"test_seconds": seconds, "loading_seconds": _LOADING_FACTOR * seconds}
    path = Path(board.folder, "plan.json")
    path.write_text(json.dumps(plan), encoding="utf-8")
    return _Work(task, board, path)


def _session_count(task: Task, share: int) -> int:
    return min(share, sum(map(len, task.only.values()))) if task.only else share


def _deserves_round(work: _Work) -> bool:
    """Not after one that got nowhere."""
    if work.board.is_finished() or (work.task.forks and work.endings):
        return False
    before = work.done
    work.done = work.board.count(TEST) + work.board.count(FINISHED)
    return work.done > before


def _note_ending(work: _Work, name: str, ending: Observation) -> None:
    roots, *collecting = work.board.read(SESSION, name) or [[]]
    work.endings[name] = replace(ending, import_roots=tuple({*ending.import_roots, *roots}))
    if collecting and (file := collecting[-1]):  # it died of that file, and so would the next
        troubles = {file: msgspec.to_builtins(death(ending))}
        work.board.add(COLLECTED, file, {"tests": [], "troubles": troubles})
        work.board.claim(FINISHED, file)


def _result(work: _Work) -> SuiteRun:
    run = read_suite(work.board, work.endings, forked=work.task.forks)
    if not run.is_complete:
        run.troubles[""] = Trouble("unstarted", last_words(list(work.endings.values())[-1]))
    return run
