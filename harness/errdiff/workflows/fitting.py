"""Which environments have all that a lone script imports."""

from collections.abc import Sequence

from errdiff.corpus import imports
from errdiff.corpus.case import Case, case_in_memory
from errdiff.corpus.script import Script
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job
from errdiff.execution.pool import Pool
from errdiff.execution.settings import Settings
from errdiff.support.errors import UnavailableError

# A distribution's name doesn't tell which modules it brings, so each environment is asked.
_ASK = """\
import importlib.util
print(*(name for name in {names!r} if importlib.util.find_spec(name) is None))
"""


def with_all_their_imports(jobs: Sequence[Job], settings: Settings) -> list[Job]:
    """Every lone script keeps at least one job."""
    needs = {job.case.id: imports.other_libraries(job.case.scripts["broken"]) for job in jobs}
    in_doubt = [job for job in jobs if job.case.is_lone and needs[job.case.id]]
    if not in_doubt:
        return list(jobs)
    names = sorted({name for job in in_doubt for name in needs[job.case.id]})
    environments = {job.environment.name: job.environment for job in in_doubt}
    absent = _absent(names, list(environments.values()), settings)

    def lacks(job: Job) -> list[str]:
        wanted = needs[job.case.id] if job.case.is_lone else []
        return [name for name in wanted if name in absent[job.environment.name]]

    fitting = [job for job in jobs if not lacks(job)]
    placed = {job.case.id for job in fitting}
    if homeless := [job for job in in_doubt if job.case.id not in placed]:
        nearest = min(reversed(homeless), key=lambda job: len(lacks(job)))
        raise _nowhere_to_run(nearest.case, nearest.environment, lacks(nearest))
    return fitting


def _absent(
    names: Sequence[str], environments: Sequence[Environment], settings: Settings
) -> dict[str, list[str]]:
    """One that can't be asked lacks nothing, so that the script's own run says what is wrong."""
    question = case_in_memory("imports", {"broken": Script("ask.py", _ASK.format(names=names))})
    asking = Settings(runner=settings.runner, gpu=settings.gpu, workers=settings.workers)
    with Pool(asking) as pool:
        replays = pool.run(Job(question, each, ("broken",)) for each in environments)
        results = [replay.result for replay in replays]
    return {result.env: result.raw.stdout.split() if result.raw else [] for result in results}


def _nowhere_to_run(case: Case, nearest: Environment, lacking: Sequence[str]) -> UnavailableError:
    return UnavailableError(
        f"{case.id} was not run, since no environment has all that it imports "
        f"({nearest.name} lacks {' and '.join(lacking)})",
        "name an interpreter that has with `--python`",
    )
