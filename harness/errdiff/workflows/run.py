"""Running cases, as `errdiff run` does."""

from collections.abc import Sequence

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment, Locked
from errdiff.execution import downloads
from errdiff.execution.job import ROLES, Job, jobs_for, waits
from errdiff.execution.pool import Pool, with_progress
from errdiff.execution.recorder import Recorder
from errdiff.execution.settings import Settings
from errdiff.model.result import Role
from errdiff.support import progress
from errdiff.support.errors import UsageError


def planned(
    cases: Sequence[Case], environments: Sequence[Environment], roles: Sequence[Role] = ROLES
) -> list[Job]:
    """Never none."""
    mention_waiting(cases, environments)
    if jobs := jobs_for(cases, environments, roles):
        return jobs
    names = ", ".join(environment.name for environment in environments)
    if len(cases) == 1:
        cause = f"{cases[0].id} requires {' and '.join(cases[0].requires)}, which isn't in {names}"
    else:
        cause = f"None of the {len(cases)} cases applies to {names}"
    raise UsageError(cause, "choose another environment (`errdiff list` shows what fits)")


def mention_waiting(cases: Sequence[Case], environments: Sequence[Environment]) -> None:
    for environment in (each for each in environments if isinstance(each, Locked)):
        if waiting := [case.id for case in cases if waits(case, environment)]:
            others = f" and {len(waiting) - 1} more" if waiting[1:] else ""
            progress.say(
                f"Left out of {environment.name}, for want of a snapshot: {waiting[0]}{others}. "
                f"`errdiff bless --env {environment.opt_in}` adds them."
            )


def mention_homeless(cases: Sequence[Case], environments: Sequence[Environment]) -> None:
    """Or pytest would only say that it found no test."""
    if cases and not jobs_for(cases, environments):
        progress.say(
            f"No environment has what {cases[0].id} requires ({' and '.join(cases[0].requires)}); "
            "name an interpreter that has it with `--errdiff-python=PATH`."
        )


def run_jobs(jobs: Sequence[Job], settings: Settings, recorder: Recorder) -> None:
    """After an interruption, `recorder` has what had finished."""
    downloads.announce((job.environment for job in jobs), (job.case for job in jobs), settings)
    with Pool(settings) as pool:
        for replay in with_progress(pool, jobs):
            recorder.add_replay(replay)
    recorder.complete()
