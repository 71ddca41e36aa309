"""A pool of workers that run jobs. Each keeps its warm parent from one call to the next."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from multiprocessing.connection import wait
from typing import Any, Self

from errdiff.execution.job import Job, Replay, not_run
from errdiff.execution.replayer import Replayer
from errdiff.execution.schedule import Schedule
from errdiff.execution.settings import Settings
from errdiff.execution.worker import Worker
from errdiff.support import progress
from errdiff.support.errors import UnavailableError


class Pool:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._schedule = Schedule(settings)
        self._workers: dict[int, Worker] = {}
        self._resources = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers.values():
            worker.interrupt()
        self._resources.close()

    def run(self, jobs: Iterable[Job]) -> Iterator[Replay]:
        """A replay for each script, as it ends."""
        for job in jobs:
            self.add(job)
        is_alone = self.settings.worker_count == 1
        return self._run_here() if is_alone else self._run_in_workers()

    def add(self, job: Job) -> None:
        """To the run that is under way."""
        self._schedule.add(job)

    @cached_property
    def _replayer(self) -> Replayer:
        return self._resources.enter_context(Replayer(self.settings))

    def _run_here(self) -> Iterator[Replay]:
        while job := self._schedule.take(0):
            yield from self._replayer.replay(job)

    def _run_in_workers(self) -> Iterator[Replay]:
        while busy := self._deal():
            for connection in wait(list(busy)):
                number = busy[connection]
                yield self._workers[number].receive() or self._lost(number)

    def _deal(self) -> dict[Any, int]:
        """Give each idle worker a job. Returns the busy ones' numbers, by their connection."""
        for number in range(self.settings.worker_count):
            worker = self._workers.get(number)
            if not (worker and worker.roles_left) and (job := self._schedule.take(number)):
                if worker is None:
                    worker = self._workers[number] = Worker(self.settings)
                    self._resources.callback(worker.join)
                worker.send(job)
        return {w.connection: number for number, w in self._workers.items() if w.roles_left}

    def _lost(self, number: int) -> Replay:
        """A worker that dies costs only the script that it was running."""
        worker = self._workers.pop(number)
        role, *others = worker.roles_left
        if others:
            self._schedule.add(replace(worker.job, roles=tuple(others)))
        cause = f"The result was lost (its worker ended with status {worker.join()})"
        return not_run(worker.job, role, UnavailableError(cause, "run it again"))


def with_progress(pool: Pool, jobs: Sequence[Job]) -> Iterator[Replay]:
    """As `pool.run`, with a line for each result."""
    total = sum(len(job.roles) for job in jobs)
    for count, replay in enumerate(pool.run(jobs), 1):
        result = replay.result
        line = f"{result.verdict:<8} {result.case} {result.script} {result.env}"
        progress.say(f"[{count:>{len(str(total))}}/{total}] {line}{' (cached)' * replay.is_cached}")
        yield replay
