"""Replaying cases on two environments, and telling what differs."""

from collections.abc import Sequence

from errdiff.corpus.case import Case
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job, applies
from errdiff.execution.pool import Pool
from errdiff.execution.settings import Settings
from errdiff.messages.comparison import Comparison, diff_runs
from errdiff.model.finding import finding
from errdiff.model.run import Run
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.confirmation import Replays, confirmed


def compare(
    old: Environment, new: Environment, cases: Sequence[Case], settings: Settings
) -> Comparison:
    return compare_runs(replay_cases(old, new, cases, settings), old, new, cases)


def replay_cases(
    old: Environment,
    new: Environment,
    cases: Sequence[Case],
    settings: Settings,
    *,
    notes_reach: bool = False,
) -> tuple[Run, Run]:
    shared = [case for case in cases if applies(case, old) and applies(case, new)]
    if cases and not shared:
        raise _nothing_applies(cases, old, new)
    # A side that misses its signature is what we are looking for, so that alone earns no rerun.
    jobs = [
        Job(case, side, (*case.scripts,), doubted=(), masks_noise=True, notes_reach=notes_reach)
        for side in {old.name: old, new.name: new}.values()
        for case in shared
    ]
    with Pool(settings) as pool:
        replays = confirmed(pool, jobs)
    return _run_of(old, shared, replays), _run_of(new, shared, replays)


def compare_runs(
    runs: tuple[Run, Run], old: Environment, new: Environment, cases: Sequence[Case]
) -> Comparison:
    comparison = diff_runs(*runs, (old.name, new.name))
    if one_sided := [case.id for case in cases if applies(case, old) != applies(case, new)]:
        comparison.notes.append(finding("one-sided", cases=one_sided))
    return comparison


def _run_of(side: Environment, cases: Sequence[Case], replays: Replays) -> Run:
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
