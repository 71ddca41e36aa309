"""Results that say nothing of a mistake with a library, so that no signature is drafted."""

import re
from collections.abc import Mapping, Sequence

from errdiff.corpus.case import Case
from errdiff.corpus.forms.tests import only_defines
from errdiff.messages.reaching import why_not_run
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Result, Role
from errdiff.support.errors import UsageError

_SKIPS = ("Skipped", "SkipTest")  # pytest's and unittest's
_NOT_IMPORTED = re.compile(r"No module named '\w+'$|attempted relative import")
_MARK_IT = "if that is the mistake, mark its line with `# mistake here`"


def objection(case: Case, results: Mapping[Role, Result]) -> Finding | None:
    """To one environment."""
    script, result = case.scripts["broken"], results["broken"]
    if result.outcome == "passes" and not result.output and only_defines(script):
        return finding("nothing-runs")
    if result.short_type in _SKIPS:
        return finding("no-test-ran", words=result.message or "all were skipped")
    if "fixed" in results:
        # With its control passing, a failed import may be the mistake. These can't be.
        found = why_not_run(result, script, control_passes=True)
        return found if found and found.rule in ("syntax-error", "no-test-ran") else None
    is_not_imported = _NOT_IMPORTED.match(result.message or "") and _is_the_scripts_own(result)
    if is_not_imported and not script.marked:
        return finding("cannot-import", ending=result.diagnostic)
    return None


def refuse_what_shows_no_mistake(case: Case, results: Sequence[Result]) -> None:
    """A marker or a mended script is the author's word that this is the mistake."""
    if "fixed" in case.scripts or case.scripts["broken"].marked:
        return
    faults = [_fault(case, result) for result in results]
    if faults and all(faults) and (last := faults[-1]):
        raise last


def _fault(case: Case, result: Result) -> UsageError | None:
    if result.outcome == "passes" and not result.output:
        return UsageError(
            f"{case.id} passes, and says nothing",
            "if that is the fault, mark its line with `# mistake here`, or add `--fixed`",
        )
    if result.short_type == "NameError" and _is_the_scripts_own(result):
        return UsageError(
            f"{case.id} is incomplete (NameError: {result.message})",
            f"add what the report leaves out, or {_MARK_IT}",
        )
    if result.short_type == "EOFError" and "input(" in (result.statement or ""):
        return UsageError(f"{case.id} waits for input, and gets none", "write the answer into it")
    if not case.arguments and _wants_arguments(result):
        return UsageError(f"{case.id} needs arguments", f"give them with `--args`, or {_MARK_IT}")
    if result.short_type == "FileNotFoundError" and (line := _skipped_maker(case, result)):
        return UsageError(
            f"{case.id} needs a file from `{line}`, which was skipped",
            "get the file yourself, and give it with `--file`",
        )
    return None


def _is_the_scripts_own(result: Result) -> bool:
    """No library stands between the script and the error."""
    raw = result.raw
    if not (raw and raw.exceptions):
        return False
    return all(frame.file.startswith(raw.scratch) for frame in raw.exceptions[0].frames)


def _wants_arguments(result: Result) -> bool:
    is_past_the_end = result.short_type == "IndexError" and "argv[" in (result.statement or "")
    return is_past_the_end or "the following arguments are required" in result.text


def _skipped_maker(case: Case, result: Result) -> str | None:
    words = set(re.findall(r"[\w-]+(?=[./'])", (result.message or "").rpartition(": ")[2]))
    remarks = (remark for remark in case.remarks if remark.rule == "lines-skipped")
    lines: list[str] = [line for remark in remarks for line in remark.fields["items"]]
    return next((line for line in lines if words.intersection(re.findall(r"[\w-]+", line))), None)
