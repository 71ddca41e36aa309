"""Making each side ready for the tests: its library's place, pytest, and its key in the cache."""

import json
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from errdiff.envs.environment import Environment
from errdiff.execution.cache import ResultCache
from errdiff.execution.job import Job
from errdiff.execution.pool import Pool
from errdiff.execution.runners import runner_for
from errdiff.execution.runners.supply import supply_pytest
from errdiff.execution.suite.project import Project, importable, stage
from errdiff.execution.suite.reading import last_words
from errdiff.execution.suite.sessions import ending_of, probe_job
from errdiff.support.errors import UnavailableError
from errdiff.support.hashing import digest

_SURVEY_SECONDS = 60

_Places = dict[str, list[str]]  # by module


@dataclass(frozen=True)
class ReadySide:
    environment: Environment
    setting: dict[str, object]  # for its sessions' plans
    entry: Path | None  # in the cache of results


def make_ready(
    pool: Pool,
    environments: Sequence[Environment],
    project: Project,
    folder: Path,
    *,
    cached: bool,
    conditions: object,
) -> list[ReadySide]:
    """`conditions` are whatever else may change a result, as plain data."""
    candidates = importable(project)
    names = ascii(["pytest", *candidates])
    jobs = [
        probe_job(f"survey-{number}", side, "survey", names, _SURVEY_SECONDS)
        for number, side in enumerate(environments)
    ]
    surveys = _survey(pool, jobs)
    # Where only one side has a module, the other must not get the checkout's in its place.
    libraries = {n: parent for n, parent in candidates.items() if any(s[n] for s in surveys)}
    tops = [posixpath.join(parent, name) for name, parent in libraries.items()]
    staged = stage(project, tops, folder / "tests")

    ready = []
    results = ResultCache(runner_for(pool.settings)) if cached else None
    for job, places in zip(jobs, surveys, strict=True):
        side, beside = job.environment, folder / f"pytest-{job.case.id}"
        supplied, version = (None, None) if places["pytest"] else supply_pytest(side, beside)
        own = [Path(place) for name in libraries for place in places[name]]
        setting: dict[str, object] = {
            "tests": str(staged.folder),
            "paths": project.paths,
            "spare": staged.spare,
            "libraries": [
                {"name": name, "parent": parent, "places": places[name]}
                for name, parent in libraries.items()
            ],
            "pytest": [str(supplied)] if supplied else [],
            "imports_from_checkout": any(_is_editable(place, project, tops) for place in own),
        }
        # A script's key covers the installed content, the variables, the limits and the probe.
        any_session = probe_job("suite", side, "session", "", 1)
        entry = results.entry(any_session, "broken") if results else None
        if entry:
            key = digest([entry.name, staged.digest, tops, version, conditions], 64)
            entry = entry.with_stem(key)
        ready.append(ReadySide(side, setting, entry))
    return ready


def _survey(pool: Pool, jobs: Sequence[Job]) -> list[_Places]:
    found = {}
    for replay in pool.run(jobs):
        ending = ending_of(replay)
        if ending.outcome != "passes":
            raise UnavailableError(
                f"{replay.result.env} can't list its modules ({last_words(ending)})",
                "check the interpreter",
            )
        found[replay.result.case] = json.loads(ending.stdout.splitlines()[-1])
    return [found[job.case.id] for job in jobs]


def _is_editable(place: Path, project: Project, tops: Sequence[str]) -> bool:
    return any(place.resolve().with_suffix("") == project.root / top for top in tops)
