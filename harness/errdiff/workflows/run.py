"""Running cases, as `errdiff run` does."""

from collections.abc import Sequence

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment
from errdiff.execution.job import ROLES, Job, jobs_for
from errdiff.execution.pool import Pool, with_progress
from errdiff.execution.recorder import Recorder
from errdiff.execution.settings import Settings
from errdiff.model.result import Role
from errdiff.support.errors import UsageError


def planned(
    cases: Sequence[Case], environments: Sequence[Environment], roles: Sequence[Role] = ROLES
) -> list[Job]:
    """Never none."""
    if jobs := jobs_for(cases, environments, roles):
        return jobs
    names = ", ".join(environment.name for environment in environments)
    if len(cases) == 1:
        cause = f"{cases[0].id} requires {' and '.join(cases[0].requires)}, which isn't in {names}"
    else:
        cause = f"None of the {len(cases)} cases applies to {names}"
    raise UsageError(cause, "choose another environment (`errdiff list` shows what fits)")


def run_jobs(jobs: Sequence[Job], settings: Settings, recorder: Recorder) -> None:
    """After an interruption, `recorder` has what had finished."""
    with Pool(settings) as pool:
        for replay in with_progress(pool, jobs):
            recorder.add_replay(replay)
    recorder.complete()
