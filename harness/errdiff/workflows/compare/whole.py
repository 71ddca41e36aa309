"""All three ways of looking at a library together: cases, its own tests, and its source."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from errdiff.execution import downloads
from errdiff.execution.job import applies
from errdiff.execution.settings import Settings
from errdiff.execution.suite.session import Options
from errdiff.messages import back_ends
from errdiff.messages.changes import Change, worst_first
from errdiff.messages.comparison import Comparison
from errdiff.messages.coverage import SourceCoverage
from errdiff.messages.folding import folded
from errdiff.messages.raising_line import library_functions, raising_line
from errdiff.model.finding import finding
from errdiff.model.result import Result
from errdiff.model.run import Run
from errdiff.probe.suite import TOLD_LIMIT
from errdiff.support import progress
from errdiff.workflows.compare.back_ends import Round
from errdiff.workflows.compare.defects import as_change, new_defects
from errdiff.workflows.compare.projects import Projects
from errdiff.workflows.compare.sides import Side
from errdiff.workflows.compare.source import SourceComparison, checkout_paths, compare_source
from errdiff.workflows.compare.suite import SuiteComparison, compare_tests
from errdiff.workflows.compare.workflow import compare_runs, replay_cases

_Lines = set[tuple[str, int]]  # files, as below site-packages, and lines


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What to look at, beside the cases."""

    reads_source: bool
    tests: Projects | None = None
    options: Options = field(default_factory=Options)


def compare_whole(
    sides: tuple[Side, Side], rounds: Sequence[Round], evidence: Evidence, settings: Settings
) -> Comparison:
    """The tests and the source are those of the first round."""
    _announce_downloads(rounds, settings)
    first, *further = rounds
    old, new = first.old, first.new
    is_read = evidence.reads_source or evidence.tests
    source = compare_source(sides, old, new) if is_read else SourceComparison()
    suite = evidence.tests and compare_tests(
        (old, new), evidence.tests, source, evidence.options, settings
    )
    has_more_to_go_on = further or (evidence.reads_source and (suite or source.packages))
    if has_more_to_go_on and not any(applies(c, old) and applies(c, new) for c in first.cases):
        first = dataclasses.replace(first, cases=[])  # the corpus doesn't know this library

    suspects = _changed_lines(source)
    parts: dict[str, Comparison] = {}
    old_lines: _Lines = set()
    new_lines: _Lines = set()
    for each in (first, *further):
        if further:
            progress.say(f"On {each.back_end}:")
        runs = replay_cases(
            each.old, each.new, each.cases, settings, notes_reach=bool(source.packages)
        )
        parts[each.back_end or ""] = _compared(each, runs, suspects)
        old_lines, new_lines = old_lines | _reached(runs[0]), new_lines | _reached(runs[1])
    comparison = back_ends.merged(parts) if first.back_end else parts[""]

    if suite:
        _add_tests(comparison, suite, suspects)
    if source.packages:
        if suite:
            old_lines, new_lines = old_lines | suite.old_reached, new_lines | suite.new_reached
        if evidence.reads_source:
            _add_defects(comparison, source)
        files = {change.raised_at.file for change in comparison.changes if change.raised_at}
        paths = source.checkout_paths | checkout_paths(sides[1], files)
        comparison.source = _coverage(source, old_lines, new_lines, paths)
    return comparison


def _announce_downloads(rounds: Sequence[Round], settings: Settings) -> None:
    sides = (side for each in rounds for side in (each.old, each.new))
    cases = (case for each in rounds for case in each.cases if applies(case, each.new))
    downloads.announce(sides, cases, settings)


def _compared(scope: Round, runs: tuple[Run, Run], suspects: tuple[_Lines, _Lines]) -> Comparison:
    comparison = compare_runs(runs, scope.old, scope.new, scope.cases)
    results = [{(r.case, r.script): r for r in run.results} for run in runs]
    comparison.changes = [
        _placed(change, [side[change.case, change.script] for side in results], suspects)
        for change in comparison.changes
    ]
    return comparison


def _add_defects(comparison: Comparison, source: SourceComparison) -> None:
    """But for those whose statement a case or a test has shown to be worse already."""
    regressions = (change.raised_at for change in comparison.changes if change.is_regression)
    places = {(place.file, place.line) for place in regressions if place}
    shown = [statement for statement in source.new if statement.is_among(places)]
    changes = [
        as_change(defect, (comparison.old, comparison.new))
        for defect in new_defects(source)
        if not any(statement.is_among({(defect.file, defect.line)}) for statement in shown)
    ]
    comparison.changes = worst_first([*comparison.changes, *changes])


def _add_tests(
    comparison: Comparison, suite: SuiteComparison, suspects: tuple[_Lines, _Lines]
) -> None:
    changes = [_placed(change, results, suspects) for change, *results in suite.changes]
    comparison.changes = worst_first([*comparison.changes, *folded(changes)])
    tests = comparison.tests = suite.coverage
    if tests.left_out:
        comparison.notes.append(finding("tests-left-out", count=tests.left_out))
    if tests.cut:
        comparison.notes.append(finding("tests-cut", items=tests.cut, limit=TOLD_LIMIT))


def _placed(change: Change, results: Sequence[Result], suspects: tuple[_Lines, _Lines]) -> Change:
    old, new = (raising_line(r.raw, lines) for r, lines in zip(results, suspects, strict=True))
    functions = library_functions(results[0].raw) or library_functions(results[1].raw)
    return replace(change, was_raised_at=old, raised_at=new, functions=functions)


def _changed_lines(source: SourceComparison) -> tuple[_Lines, _Lines]:
    old, new = (
        {(s.file, line) for s in filter(None, side) for line in range(s.line, s.last_line + 1)}
        for side in ([c.old for c in source.changes], [c.new for c in source.changes])
    )
    return old, new


def _reached(run: Run) -> _Lines:
    return {place for result in run.results if result.raw for place in result.raw.reached}


def _coverage(
    source: SourceComparison, old_lines: _Lines, new_lines: _Lines, paths: dict[str, str]
) -> SourceCoverage:
    read_before = {statement.file for statement in source.old}
    statements = source.new
    return SourceCoverage(
        packages=[package.name for package in source.packages],
        left_out=source.left_out,
        raises=len(statements),
        reached=sum(statement.is_among(new_lines) for statement in statements),
        changes=source.marked(old_lines, new_lines),
        unread=source.unread,
        is_newly_unread=any(each.file in read_before for each in source.unread),
        checkout_paths=paths,
    )
