"""A failed control voids the result: telling an unfit environment from a different error."""

from collections.abc import Mapping

from errdiff.corpus.script import Script
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Result, Role


def objection(results: Mapping[Role, Result], script: Script) -> Finding | None:
    """Why what one case did in one environment tells nothing of its mistake.

    `script` is the broken one. Without a fixed one, its own imports are the control.
    """
    if fixed := results.get("fixed"):
        has_failed = fixed.outcome not in ("passes", None)
        return finding("control-fails", ending=fixed.diagnostic) if has_failed else None
    return _failed_import(results["broken"], script)


def _failed_import(lone: Result, script: Script) -> Finding | None:
    """A name that a working library lacks is a result: it may be the very error that is sought."""
    if lone.raw is None or lone.outcome == "passes":
        return None
    if lone.type == "SyntaxError" and lone.statement is None and script.tree():
        return finding("python-too-old", ending=lone.diagnostic)
    if not (lone.statement or "").startswith(("import ", "from ")):
        return None
    if lone.type == "ModuleNotFoundError" and "." not in (lone.message or ""):
        return finding("package-absent", ending=lone.diagnostic)
    frames = lone.raw.exceptions[0].frames if lone.raw.exceptions else ()
    if not frames or frames[-1].file != lone.raw.script_path:
        return finding("import-fails", statement=lone.statement, ending=lone.diagnostic)
    return None
