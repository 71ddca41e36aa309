"""Which job a worker takes next, so that few environments and warm parents start twice."""

from collections import deque

from errdiff.execution.job import Job
from errdiff.execution.runners import preload
from errdiff.execution.settings import Settings

Group = tuple[object, ...]


def group_of(job: Job, settings: Settings) -> Group:
    """The jobs of one group can share a warm parent."""
    modules = preload.modules_for(job, job.roles[0]) if settings.may_fork else ()
    variables = tuple(sorted(job.case.variables.items()))
    return job.environment.name, variables, job.case.needs("network"), modules


class Schedule:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._waiting: dict[Group, deque[Job]] = {}
        self._latest: dict[int, Group] = {}  # by worker

    def add(self, job: Job) -> None:
        self._waiting.setdefault(group_of(job, self._settings), deque()).append(job)

    def take(self, worker: int) -> Job | None:
        if not self._waiting:
            return None
        group = self._latest.get(worker)
        if group is None or group not in self._waiting:
            group = self._latest[worker] = self._next_group(worker)
        job = self._waiting[group].popleft()
        if not self._waiting[group]:
            del self._waiting[group]
        return job

    def _next_group(self, worker: int) -> Group:
        """One of its own environment, else of an untouched one, else whatever is left."""
        own = self._latest.get(worker, (None,))[0]
        taken = set(self._latest.values())
        entered = {group[0] for group in taken}
        return min(
            self._waiting, key=lambda group: (group in taken, group[0] != own, group[0] in entered)
        )
