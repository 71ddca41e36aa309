"""Running a script wherever it fits, to draft a case from what it does."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job
from errdiff.execution.pool import Pool, with_progress
from errdiff.execution.settings import Settings
from errdiff.messages import control
from errdiff.messages.missing_name import missing_name
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Result, Role
from errdiff.workflows.authoring import junk

_NO_SUCH_NAME = re.compile(
    r"no attribute|cannot import|no module|unexpected|unrecogni[sz]ed|unknown|not understood"
    r"|removed|renamed|deprecated|no longer",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sighting:
    packages: Mapping[str, str]  # as a signature's `when` sees them
    result: Result
    objection: Finding | None = None  # why the case must not apply there


def sightings_of(
    case: Case, environments: Sequence[Environment], settings: Settings
) -> list[Sighting]:
    """In the order of `environments`, which is oldest first."""
    jobs = [Job(case, each, (role,)) for each in environments for role in case.scripts]
    results: dict[str, dict[Role, Result]] = defaultdict(dict)
    with Pool(settings) as pool:
        for replay in with_progress(pool, jobs):
            if replay.error:
                raise replay.error
            results[replay.result.env][replay.result.script] = replay.result
    seen = []
    for each in environments:
        own = results[each.name]
        seen.append(Sighting(case.names_in(each.facts()), own["broken"], _objection(case, own)))
    junk.refuse_what_shows_no_mistake(case, [each.result for each in seen if not each.objection])
    return seen if "fixed" in case.scripts else _without_the_too_old(seen)


def _objection(case: Case, results: Mapping[Role, Result]) -> Finding | None:
    """A signature for any of these would say nothing of a mistake."""
    return control.objection(results, case.scripts["broken"]) or junk.objection(case, results)


def _without_the_too_old(sightings: Sequence[Sighting]) -> list[Sighting]:
    """Those that lack a name which the newest has. A name that the newest lacks is the mistake."""
    newest = next((each.result for each in reversed(sightings) if not each.objection), None)
    # If the newest has nothing to say, what the old releases say is all that there is to keep.
    if newest is None or not newest.text:
        return list(sightings)

    def judged(sighting: Sighting) -> Sighting:
        name = _name_lacking(sighting.result)
        if name and not _disowns(newest, name.rpartition(".")[2]):
            return replace(sighting, objection=finding("lacks-name", name=name))
        return sighting

    return list(map(judged, sightings))


def _name_lacking(result: Result) -> str | None:
    """A module may look its names up in a helper, whose frame then comes last."""
    statement = result.statement or ""
    of_module = re.match(r"module '[\w.]+' has no attribute '(\w+)'", result.message or "")
    if of_module and re.search(rf"\.{of_module[1]}\b", statement):
        return of_module[1]
    return missing_name(result.raw, statement) if result.raw else None


def _disowns(result: Result, name: str) -> bool:
    """A message may also speak of a name that it knows well."""
    lines = (line for line in result.text.splitlines() if re.search(rf"\b{name}\b", line))
    return any(map(_NO_SUCH_NAME.search, lines))
