"""How jobs are run. It is the same for all the jobs of a pool."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from errdiff.execution.job import Job
from errdiff.model.result import Role

# Each worker may hold a library in memory, so more cores than this go unused unless asked for.
DEFAULT_WORKERS_LIMIT = 8


@dataclass(frozen=True, kw_only=True)
class Settings:
    runner: Literal["local", "docker"] = "local"
    gpu: bool = False
    cold: bool = False
    keep: str | None = None  # a folder for the scripts' scratch folders
    cached: bool = False  # take earlier runs from the cache of results, and keep new ones there
    workers: int | None = None

    @property
    def may_fork(self) -> bool:
        # A forked script leaves early, before the files that it left open are written out.
        return self.runner == "local" and not (self.cold or self.gpu or self.keep)

    @property
    def worker_count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        return self.workers or min(cores, DEFAULT_WORKERS_LIMIT)

    def kept_folder(self, job: Job, role: Role) -> Path | None:
        if self.keep is None:
            return None
        return Path(self.keep, job.case.id, job.environment.name.replace("/", "_"), role)
