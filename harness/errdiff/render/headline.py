"""What a comparison found, and how much it saw, in a line or two."""

from collections import Counter

from errdiff.messages.comparison import Comparison
from errdiff.render.reasons import verdict_words
from errdiff.render.statements import statements_headline
from errdiff.support.plural import plural

GAPS = {
    "error": "not run",
    "flaky": "flaky",
    "missing": "missing from one side",
    "skipped": "skipped",
}


def headline(comparison: Comparison) -> str:
    parts = [*_found(comparison), *_scripts(comparison), *_tests(comparison)]
    if source := comparison.source:
        reach = statements_headline(source.changes, source.reached, source.raises)
        return f"{', '.join(parts)}. {reach}"
    return ", ".join(parts)


def _found(comparison: Comparison) -> list[str]:
    verdicts = Counter(change.verdict for change in comparison.changes)
    parts = {verdict: f"{count} {verdict_words(verdict)}" for verdict, count in verdicts.items()}
    if side_effects := sum(change.concern == "side effect" for change in comparison.changes):
        parts["review"] += f" ({plural(side_effects, 'side effect')})"
    accepted = len(comparison.accepted) + len(comparison.accepted_statements)
    if parts or accepted:
        return [*parts.values(), *([f"{accepted} accepted"] if accepted else [])]
    if not comparison.has_compared:
        return ["nothing was run" if comparison.source else "nothing was compared"]
    # It mustn't read as an all-clear where the source or the tests say otherwise.
    is_partial = comparison.unseen_by_tests or (comparison.source and comparison.source.changes)
    return ["no changes in what was run" if is_partial else "no changes"]


def _scripts(comparison: Comparison) -> list[str]:
    gaps: Counter[str] = Counter(gap.why for gap in comparison.gaps)
    parts = [f"{plural(comparison.unchanged, 'script')} unchanged"] if comparison.unchanged else []
    parts += [f"{plural(gaps[why], 'script')} {GAPS[why]}" for why in GAPS if why in gaps]
    parts += [f"{label} is incomplete" for label in comparison.incomplete]
    if parts and comparison.cases:
        parts[-1] += f" (of {plural(comparison.cases, 'case')})"
    return parts


def _tests(comparison: Comparison) -> list[str]:
    if (tests := comparison.tests) is None:
        return []
    parts = [f"{tests.unchanged} of {plural(tests.compared, 'message')} in tests unchanged"]
    counts = {
        "not run": len(tests.not_run),
        "skipped": tests.skipped,
        "left out": tests.left_out,
        "removed": len(tests.gone),
    }
    return [*parts, *(f"{plural(n, 'test')} {words}" for words, n in counts.items() if n)]
