"""Running the tests on each side: all together, or some alone. What is cached isn't run."""

import contextlib
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct

from errdiff.envs.environment import Environment
from errdiff.execution.pool import Pool
from errdiff.execution.settings import Settings
from errdiff.execution.suite.project import Project
from errdiff.execution.suite.records import FileRun, SuiteRun, TestRun, Trouble
from errdiff.execution.suite.sessions import Task, run_tasks
from errdiff.execution.suite.sides import ReadySide, make_ready
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.support.files import replace_text
from errdiff.support.plural import plural


class _Known(Struct):
    """One side's entry in the cache of results."""

    together: SuiteRun = msgspec.field(default_factory=SuiteRun)
    forked: dict[str, TestRun] = {}
    fresh: dict[str, TestRun] = {}


class SuiteRunner:
    """Its methods return a value for each side, in their order."""

    def __init__(self, pool: Pool, sides: Sequence[ReadySide], folder: Path, timeout: float):
        self._pool, self._sides, self._folder, self._timeout = pool, sides, folder, timeout
        self._known = [_load(side.entry) for side in sides]
        self.seconds = 0.0  # that the tests took themselves; cached ones took none

    def together(self) -> list[SuiteRun]:
        runs = [known.together for known in self._known]
        tasks = {
            index: Task(side=side.environment, setting=side.setting, known=runs[index].files)
            for index, side in enumerate(self._sides)
            if not runs[index].is_complete
        }
        doing = f"Running the tests on {' and '.join(t.side.name for t in tasks.values())}"
        for index, run in zip(tasks, self._run(list(tasks.values()), doing), strict=True):
            run.files |= runs[index].files
            runs[index] = run
            self._known[index].together = _lasting(run)
            self._save(index)
        return runs

    def alone(self, tests: Collection[str], *, forks: bool) -> list[dict[str, TestRun]]:
        """Each test in a fork of a process that has run none, or in a fresh interpreter."""
        stores = [known.forked if forks else known.fresh for known in self._known]
        found = [{test: store[test] for test in tests if test in store} for store in stores]
        tasks: list[tuple[int, Task]] = []
        for index, side in enumerate(self._sides):
            wanted = [test for test in tests if test not in found[index]]
            for group in filter(None, [wanted] if forks else [[test] for test in wanted]):
                only = _by_file(group)
                setting = side.setting
                tasks.append(
                    (index, Task(side=side.environment, setting=setting, only=only, forks=forks))
                )
        doing = f"Confirming {plural(len(tests), 'test')}, each alone"
        doing += "" if forks else " in a fresh interpreter"
        for (index, task), run in zip(tasks, self._run([t for _, t in tasks], doing), strict=True):
            ran = run.tests
            for file, names in (task.only or {}).items():
                for test in names:
                    found[index][test] = ran.get(test) or TestRun(trouble=_why_not(run, file))
        for index in {index for index, _ in tasks}:
            stores[index] |= {n: run for n, run in found[index].items() if not run.may_be_chance}
            self._save(index)
        return found

    def _run(self, tasks: Sequence[Task], doing: str) -> list[SuiteRun]:
        runs = run_tasks(self._pool, tasks, self._folder, self._timeout, doing) if tasks else []
        self.seconds += sum(test.seconds for run in runs for test in run.tests.values())
        return runs

    def _save(self, index: int) -> None:
        # A cache that can't be written costs time, and no result.
        if entry := self._sides[index].entry:
            with contextlib.suppress(UnavailableError, OSError):
                replace_text(entry, msgspec.json.encode(self._known[index]).decode())


@contextlib.contextmanager
def suite_runner(
    environments: Sequence[Environment], project: Project, settings: Settings, timeout: float
) -> Iterator[SuiteRunner]:
    # Sessions share a folder, which containers don't have.
    refuse_containers(settings)
    # A session is no result to keep, and its conftests have to run before any import.
    for_sessions = replace(settings, cached=False, cold=True, keep=None)
    with (
        tempfile.TemporaryDirectory(prefix="errdiff-suite-") as name,
        Pool(for_sessions) as pool,
    ):
        folder = Path(name)
        sides = make_ready(
            pool, environments, project, folder, cached=settings.cached, conditions=timeout
        )
        yield SuiteRunner(pool, sides, folder, timeout)


def refuse_containers(settings: Settings) -> None:
    if settings.runner != "local":
        raise UsageError("`--tests` doesn't run in containers", "leave out `--runner docker`")


def _load(entry: Path | None) -> _Known:
    try:
        return msgspec.json.decode(entry.read_bytes(), type=_Known) if entry else _Known()
    except (OSError, msgspec.DecodeError):
        return _Known()


def _lasting(run: SuiteRun) -> SuiteRun:
    files = {name: file for name, file in run.files.items() if not file.may_be_chance}
    is_complete = run.is_complete and len(files) == len(run.files)
    return SuiteRun(files=files, troubles=run.troubles, is_complete=is_complete)


def _by_file(tests: Collection[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for test in tests:
        found[test.partition("::")[0]].append(test)
    return found


def _why_not(run: SuiteRun, file: str) -> Trouble:
    troubles = run.files.get(file, FileRun()).troubles or run.troubles
    return next(iter(troubles.values()), Trouble("unstarted", "it isn't collected by itself"))
