"""Running a script wherever it fits, to draft a case from what it does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment
from errdiff.execution.pool import Pool, with_progress
from errdiff.execution.settings import Settings
from errdiff.messages import control
from errdiff.model.finding import Finding
from errdiff.model.result import Result, Role
from errdiff.workflows.run import planned


@dataclass(frozen=True)
class Sighting:
    packages: Mapping[str, str]
    result: Result
    objection: Finding | None = None  # why the case must not apply there


def sightings_of(
    case: Case, environments: Sequence[Environment], settings: Settings
) -> list[Sighting]:
    """In the order of `environments`."""
    results: dict[str, dict[Role, Result]] = defaultdict(dict)
    with Pool(settings) as pool:
        for replay in with_progress(pool, planned([case], environments)):
            if replay.error:
                raise replay.error
            results[replay.result.env][replay.result.script] = replay.result
    return [
        Sighting(each.packages, seen["broken"], control.objection(seen, case.scripts["broken"]))
        for each in environments
        if (seen := results.get(each.name))
    ]
