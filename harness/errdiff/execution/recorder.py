"""Collecting replays into a run, and into a results file as they arrive."""

import platform
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from errdiff import __version__
from errdiff.execution.job import Replay
from errdiff.execution.settings import Settings
from errdiff.model import results_file
from errdiff.model.facts import CaseFacts, EnvironmentFacts
from errdiff.model.result import FAILING_VERDICTS, Result
from errdiff.model.run import Closing, Header, Record, Run


class Recorder:
    def __init__(self, settings: Settings, out: Path | None = None, *, keep_raw: bool = False):
        self.run = Run()
        self.troubles: list[Replay] = []  # those that failed, or couldn't be run
        self._writer = results_file.Writer(out) if out else None
        self._keep_raw = keep_raw  # in memory too; the file always has it
        self.add(
            Header(
                errdiff=__version__,
                started=datetime.now(UTC).isoformat(timespec="seconds"),
                platform=platform.platform(),
                runner=settings.runner,
                gpu=settings.gpu,
                cold=not settings.may_fork,
            )
        )

    def add_replay(self, replay: Replay) -> None:
        if replay.result.verdict in (*FAILING_VERDICTS, "error"):
            self.troubles.append(replay)
        for record in records_of(replay):
            self.add(record)

    def add(self, record: Record) -> None:
        if isinstance(record, EnvironmentFacts) and record.environment in self.run.environments:
            return
        if isinstance(record, CaseFacts) and record.id in self.run.cases:
            return
        is_heavy = isinstance(record, Result) and not self._keep_raw
        self.run.add(replace(record, raw=None) if is_heavy else record)
        if self._writer:
            self._writer.add(record)

    def complete(self) -> None:
        self.add(Closing(complete=True))


def records_of(replay: Replay) -> list[Record]:
    return [replay.job.environment.facts(replay.device), replay.job.case.facts, replay.result]
