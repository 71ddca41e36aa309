"""A failed control voids the result: telling an unfit environment from a different error."""

from collections.abc import Mapping

from errdiff.corpus.script import Script
from errdiff.messages.reaching import failed_import, library_wont_import, why_not_run_by_itself
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Result, Role


def objection(results: Mapping[Role, Result], script: Script) -> Finding | None:
    """Why what one case did in one environment tells nothing of its mistake.

    `script` is the broken one. Without a fixed one, what precedes its mistake is the control.
    """
    if fixed := results.get("fixed"):
        has_failed = fixed.outcome not in ("passes", None)
        return finding("control-fails", ending=fixed.diagnostic) if has_failed else None
    return _of_a_lone_script(results["broken"], script)


def _of_a_lone_script(lone: Result, script: Script) -> Finding | None:
    if library_wont_import(lone, script):
        return failed_import(lone, script)
    return why_not_run_by_itself(lone, script)
