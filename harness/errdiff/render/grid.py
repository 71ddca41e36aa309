"""The case-by-environment grid that closes a run."""

from collections.abc import Sequence

from errdiff.model.result import Result, Verdict
from errdiff.model.run import Run
from errdiff.render.text import table

_WORST_FIRST: list[Verdict] = ["mismatch", "flaky", "changed", "error", "skipped", "observed", "ok"]


def grid(run: Run, order: Sequence[str]) -> str:
    """One table for each series of environments. A cell has the worse of the case's two results."""
    cells: dict[str, dict[str, list[Result]]] = {}
    for result in run.results:
        cells.setdefault(result.env, {}).setdefault(result.case, []).append(result)
    series: dict[str | None, list[str]] = {}
    for name in dict.fromkeys([*filter(cells.__contains__, order), *cells]):
        facts = run.environments.get(name)
        series.setdefault(facts.series if facts else None, []).append(name)

    tables = []
    for names in series.values():
        cases = sorted({case for name in names for case in cells[name]})
        rows = [[case, *(_cell(cells[name].get(case, [])) for name in names)] for case in cases]
        tables.append(table([["", *names], *rows]))
    return "\n\n".join(tables)


def _cell(results: list[Result]) -> str:
    if not results:
        return "-"
    worst = min(results, key=lambda result: _WORST_FIRST.index(result.verdict))
    if worst.verdict == "observed":
        return worst.outcome or ""
    return worst.verdict if worst.verdict in ("ok", "skipped") else worst.verdict.upper()
