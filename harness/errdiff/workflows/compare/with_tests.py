"""Adding what the library's own tests showed to a comparison."""

from typing import get_args

from errdiff.messages.changes import WORST_FIRST, Kind, change_between
from errdiff.messages.comparison import Comparison, Gap
from errdiff.workflows.compare.suite import SuiteComparison


def add_tests(comparison: Comparison, suite: SuiteComparison) -> None:
    labels = comparison.old, comparison.new
    for pair in suite.pairs:
        if change := change_between(pair.old, pair.new, pair.facts, labels):
            comparison.changes.append(change)
        else:
            comparison.unchanged += 1
    comparison.changes.sort(
        key=lambda c: (WORST_FIRST.index(c.grade), get_args(Kind).index(c.kind))
    )
    comparison.gaps += [
        Gap(
            case=missed.case,
            script="broken",
            side="old" if missed.side == "old" else "new",
            why="skipped" if suite.pairs else "error",  # where nothing ran, nothing passes
            reason=missed.reason,
        )
        for missed in suite.not_run
    ]
