"""Replaying cases on two environments, and confirming what differs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job, Replay, applies
from errdiff.execution.pool import Pool, with_progress
from errdiff.execution.settings import Settings
from errdiff.messages import control
from errdiff.messages.comparison import Comparison, Gap, diff_runs
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Role
from errdiff.model.run import Run
from errdiff.support import progress
from errdiff.support.errors import UsageError
from errdiff.support.plural import plural

_Replays = dict[tuple[str, Role], dict[str, Replay]]  # by case and script, then by environment


def compare(
    old: Environment, new: Environment, cases: Sequence[Case], settings: Settings
) -> Comparison:
    shared = [case for case in cases if applies(case, old) and applies(case, new)]
    if not shared:
        raise _nothing_applies(cases, old, new)
    with Pool(settings) as pool:
        replays = _replay(pool, shared, list({old.name: old, new.name: new}.values()))

    gaps = [gap for case in shared for gap in _voided(case, replays, new.name)]
    for gap in gaps:
        del replays[gap.case, gap.script]
    runs = _run_of(old, shared, replays), _run_of(new, shared, replays)
    comparison = diff_runs(*runs, (old.name, new.name))
    comparison.gaps += gaps
    if one_sided := [case.id for case in cases if applies(case, old) != applies(case, new)]:
        comparison.notes.append(finding("one-sided", cases=one_sided))
    return comparison


def _replay(pool: Pool, cases: Sequence[Case], sides: Sequence[Environment]) -> _Replays:
    replays: _Replays = defaultdict(dict)

    def run(jobs: Sequence[Job]) -> None:
        for replay in with_progress(pool, jobs):
            replays[replay.result.case, replay.result.script][replay.result.env] = replay

    # A side that misses its signature is what we are looking for, so that alone earns no rerun.
    run([Job(case, side, tuple(case.scripts), doubted=()) for side in sides for case in cases])
    if changed := [pair for pair in replays.values() if _differ(pair.values())]:
        progress.say(f"Confirming {plural(len(changed), 'change')} in fresh interpreters")
        run([pair[side.name].again() for side in sides for pair in changed])
    return replays


def _differ(replays: Iterable[Replay]) -> bool:
    return len({replay.result.diagnostic for replay in replays if replay.result.outcome}) > 1


def _voided(case: Case, replays: _Replays, new: str) -> list[Gap]:
    """Two sides that are broken alike would otherwise pass for unchanged."""
    objections = {
        side: control.objection({"fixed": replay.result}, case.scripts["broken"])
        for side, replay in replays.get((case.id, "fixed"), {}).items()
    }
    objection = objections.get(new)
    if objection is None or not all(objections.values()):
        return []
    reason = Finding("control-fails-on-both", objection.fields)
    env = new if len(objections) == 1 else None
    return [
        Gap(case=case.id, script=role, env=env, side="new", why="error", reason=reason)
        for role in case.scripts
    ]


def _run_of(side: Environment, cases: Sequence[Case], replays: _Replays) -> Run:
    return Run(
        environments={side.name: side.facts()},
        cases={case.id: case.facts for case in cases},
        results=[pair[side.name].result for pair in replays.values()],
        complete=True,
    )


def _nothing_applies(cases: Sequence[Case], old: Environment, new: Environment) -> UsageError:
    if len(cases) == 1:
        cause = f"{cases[0].id} requires {' and '.join(cases[0].requires)}, which isn't in both"
    else:
        cause = f"None of the {len(cases)} cases applies to both"
    return UsageError(
        f"{cause} {old.name} and {new.name}", "choose another `--env`, or add to it with `--with`"
    )
