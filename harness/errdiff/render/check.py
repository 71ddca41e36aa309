"""What `errdiff check` found."""

from collections import Counter
from collections.abc import Mapping, Sequence

from errdiff.model.finding import Finding
from errdiff.render.findings import worded
from errdiff.render.text import printable
from errdiff.support.plural import plural

CASES_PER_RULE = 20


def check_text(faults: Mapping[str, Sequence[Finding]]) -> str:
    """`faults` are by case. One that many cases share must not bury a rare one."""
    lines: list[str] = []
    cases_with: Counter[str] = Counter()
    for case, found in faults.items():
        cases_with.update({fault.rule for fault in found})
        shown = (fault for fault in found if cases_with[fault.rule] <= CASES_PER_RULE)
        lines += (printable(f"{case}: {worded(fault)}.") for fault in shown)
    count = sum(map(len, faults.values()))
    if hidden := count - len(lines):
        lines.append(f"And {hidden} more of these kinds; name a case to see all of its own.")
    return "\n".join([*lines, f"{plural(len(faults), 'case')}, {plural(count, 'fault')}"])
