"""Running a library's own tests on two environments, and confirming what differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from errdiff.envs.environment import Environment
from errdiff.execution.settings import Settings
from errdiff.execution.suite.project import project_of
from errdiff.execution.suite.records import SuiteRun, TestRun, Trouble
from errdiff.execution.suite.runner import SuiteRunner, suite_runner
from errdiff.messages.noise import VARIES, without_noise
from errdiff.model.finding import finding
from errdiff.model.result import Result
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.blocks import BlockPair, NotRun, blamed, pair_blocks

TEST_SECONDS = 60  # as a script has

Reached = frozenset[tuple[str, int]]  # files, as below site-packages, and lines
_Blocks = list[BlockPair | NotRun]
_Runs = dict[str, tuple[TestRun, TestRun]]  # by pytest's id


@dataclass(frozen=True, kw_only=True)
class SuiteComparison:
    pairs: list[BlockPair]  # those that differ were run alone
    not_run: list[NotRun]
    seconds: float  # that the tests took themselves in this call; cached ones took none
    old_reached: Reached
    new_reached: Reached


def compare_tests(
    old: Environment,
    new: Environment,
    tests: Sequence[Path],
    settings: Settings,
    timeout: float = TEST_SECONDS,
) -> SuiteComparison:
    project, labels = project_of(tests), (old.name, new.name)

    def paired(runs: _Runs) -> dict[str, _Blocks]:
        return {test: list(pair_blocks(test, *both, labels)) for test, both in runs.items()}

    with suite_runner([old, new], project, settings, timeout) as runner:
        before, after = runner.together()
        old_tests, new_tests = before.tests, after.tests
        runs = {
            test: (old_tests[test], run) for test, run in new_tests.items() if test in old_tests
        }
        found = paired(runs)
        changed = {test: runs[test] for test, blocks in found.items() if any(map(_differs, blocks))}
        for test, alone in paired(_alone(runner, changed, settings)).items():
            found[test] = list(_confirmed(found[test], alone))

    blocks = [block for test in sorted(found) for block in found[test]]
    not_run = [*_uncollected(before, after), *(b for b in blocks if isinstance(b, NotRun))]
    if not blocks and not not_run:
        raise UsageError(
            f"No test in {', '.join(map(str, tests))} expects an error or a warning",
            "name tests that use `pytest.raises`, `pytest.warns` or `assertRaises`",
        )
    return SuiteComparison(
        pairs=[block for block in blocks if isinstance(block, BlockPair)],
        not_run=not_run,
        seconds=runner.seconds,
        old_reached=_reached(before),
        new_reached=_reached(after),
    )


def _differs(block: BlockPair | NotRun) -> bool:
    return isinstance(block, BlockPair) and block.differs


def _alone(runner: SuiteRunner, changed: _Runs, settings: Settings) -> _Runs:
    """Earlier tests leave their mark, as in `dense_17`. Both sides are always run in one way."""

    def lived(runs: _Runs) -> _Runs:
        return {test: both for test, both in runs.items() if not any(r.may_be_chance for r in both)}

    def run(tests: list[str], *, forks: bool) -> _Runs:
        before, after = runner.alone(tests, forks=forks)
        return {test: (before[test], after[test]) for test in tests}

    # A crash or a hang is what a bad fork looks like, so a fresh interpreter has the last word.
    forked = lived(run(list(lived(changed)), forks=True)) if settings.may_fork else {}
    return forked | run([test for test in changed if test not in forked], forks=False)


def _confirmed(together: _Blocks, alone: _Blocks) -> Iterator[BlockPair | NotRun]:
    """Each side has now run twice, which shows its noise."""
    first = {block.facts.id: block for block in together if isinstance(block, BlockPair)}
    for block in alone:
        if isinstance(block, BlockPair) and block.differs and block.facts.id in first:
            earlier = first[block.facts.id]
            old, new = _masked(earlier.old, block.old), _masked(earlier.new, block.new)
            # Where only one side has noise, or a side depends on other tests, the run alone counts.
            if old and new and old.text.count(VARIES) == new.text.count(VARIES):
                block = replace(block, old=old, new=new)
        yield block


def _masked(first: Result, second: Result) -> Result | None:
    common = without_noise([first.diagnostic, second.diagnostic])
    return structs.replace(second, **structs.asdict(common)) if common else None


def _uncollected(old: SuiteRun, new: SuiteRun) -> Iterator[NotRun]:
    before, after = _troubles(old), _troubles(new)
    for case in sorted(before.keys() | after.keys()):
        yield blamed(case or ".", before.get(case), after.get(case))
    # Parameters may come from the library itself.
    for run, other, troubles in ((old, new, before), (new, old, after)):
        for test in sorted(other.tests.keys() - run.tests.keys()):
            if not test.startswith(tuple(troubles)):
                yield NotRun(test, "old" if run is old else "new", finding("test-absent"))


def _troubles(run: SuiteRun) -> dict[str, Trouble]:
    of_files = {case: why for file in run.files.values() for case, why in file.troubles.items()}
    return run.troubles | of_files


def _reached(run: SuiteRun) -> Reached:
    blocks = (block for test in run.tests.values() for block in test.blocks)
    return frozenset(place for block in blocks for place in block.reached)
