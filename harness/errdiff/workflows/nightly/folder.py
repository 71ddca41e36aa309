"""The files that the steps of a night hand to each other, and to the next night."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from errdiff.model import results_file
from errdiff.model.run import Run
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.support.files import read_text, replace_text


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def parts(self) -> Path:
        return self.path / "parts"

    @property
    def baseline(self) -> Path:
        return self.path / "baseline.jsonl"

    @property
    def history(self) -> Path:
        return self.path / "history"

    @property
    def news(self) -> Path:
        """What tonight added to the histories."""
        return self.parts / "history.json"

    def part(self, environment: str) -> Path:
        return self.parts / f"{environment}.jsonl"

    def forked_part(self, environment: str) -> Path:
        return self.parts / f"{environment}.warm.jsonl"

    def last_night(self) -> Run:
        return results_file.read(self.baseline) if self.baseline.exists() else Run(complete=True)

    def keep_for_next_night(self, run: Run) -> None:
        """Whole or not at all, since no other file has the earlier nights."""
        lines = (f"{results_file.encode(record)}\n" for record in run.records())
        replace_text(self.baseline, "".join(lines))

    @contextmanager
    def claimed(self, environments: Iterable[str], *, history: bool) -> Iterator[None]:
        """Keep other commands from these environments' parts, and from the histories."""
        with ExitStack() as held:
            for name in sorted(set(environments)):  # in one order, so that one of two gets them all
                held.enter_context(locks.claimed(self.part(name)))
            held.enter_context(locks.claimed(self.news if history else None))
            yield

    def begin(self, environments: list[str]) -> None:
        shutil.rmtree(self.parts, ignore_errors=True)
        replace_text(self.path / "plan.json", json.dumps(environments))

    def planned(self) -> list[str]:
        if not (self.path / "plan.json").exists():
            raise UsageError(f"{self.path} holds no plan", "begin with `errdiff nightly plan`")
        return list(json.loads(read_text(self.path / "plan.json")))
