"""Telling a script that showed its mistake from one that never came to it."""

from errdiff.corpus.forms.endings import NO_TEST_RAN
from errdiff.corpus.markers import stopped_before
from errdiff.corpus.script import Script, Statement, is_import
from errdiff.model.finding import Finding, finding
from errdiff.model.result import Result


def why_not_run(result: Result, script: Script, *, control_passes: bool) -> Finding | None:
    """For a broken script whose other side does no better, so that doubt is no all-clear."""
    if _is_as_its_case_expects(result):
        return None
    ending, statement = result.diagnostic, _statement(result, script)
    if _is_unparsed(result, script) or no_test_ran(result):
        return _never_started(result, script)
    is_marked_import = statement in script.marked and is_import(result.statement or "")
    if _lacks_a_module(result) and not is_marked_import:
        return finding("cannot-import", ending=ending)
    if objection := failed_import(result, script):
        return objection
    # With its control passing, whatever follows the mistake is the mistake's doing.
    goal = script.marked if control_passes else script.failures or script.mistakes
    lines = _lines(result, script)
    if stopped_before(script, goal, lines) and statement not in script.marked:
        return finding("stops-early", line=lines[-1], goal=goal[0].lines[0], ending=ending)
    return None


def why_not_run_by_itself(result: Result, script: Script) -> Finding | None:
    """For one side alone. An earlier error may be a better one, unless it precedes the mistake."""
    if _is_as_its_case_expects(result):
        return None
    if objection := _never_started(result, script):
        return objection
    lines = _lines(result, script)
    if script.mistakes and stopped_before(script, script.marked, lines):
        goal = script.mistakes[0].lines[0]
        return finding("stops-early", line=lines[-1], goal=goal, ending=result.diagnostic)
    return None


def failed_import(result: Result, script: Script) -> Finding | None:
    """An import that ends the script, and that is neither its mistake nor a result of it."""
    if _is_as_its_case_expects(result) or not is_import(result.statement or ""):
        return None
    if statement := _statement(result, script):
        follows_the_mistake = any(s.lines[0] < statement.lines[0] for s in script.mistakes)
        if statement in script.marked or (follows_the_mistake and not script.failures):
            return None
    return finding("import-fails", statement=result.statement, ending=result.diagnostic)


def library_wont_import(result: Result, script: Script) -> bool:
    """As against a name or a submodule that a working library lacks, which is a result."""
    if not failed_import(result, script):
        return False
    if _lacks_a_module(result) and "." not in (result.message or ""):
        return True
    raw = result.raw
    frames = raw.exceptions[0].frames if raw and raw.exceptions else ()
    return not (raw and frames and frames[-1].file == raw.script_path)


def no_test_ran(result: Result) -> Finding | None:
    last = result.output[-1] if result.outcome == "crashes" and result.output else ""
    why = last.removeprefix(NO_TEST_RAN).strip(" .") or "all were skipped or expected to fail"
    return finding("no-test-ran", words=why) if last.startswith(NO_TEST_RAN) else None


def _never_started(result: Result, script: Script) -> Finding | None:
    """A syntax error that is marked is the mistake itself."""
    if not _is_unparsed(result, script):
        return no_test_ran(result)
    if _statement(result, script) in script.marked:
        return None
    rule = "syntax-error" if script.syntax_error() else "python-too-old"
    return finding(rule, ending=result.diagnostic)


def _is_as_its_case_expects(result: Result) -> bool:
    return result.verdict in ("ok", "changed")


def _lacks_a_module(result: Result) -> bool:
    is_import_error = result.type in ("ImportError", "ModuleNotFoundError")
    return is_import_error and (result.message or "").startswith("No module named")


def _is_unparsed(result: Result, script: Script) -> bool:
    """Python gives a syntax error one frame, which shows where it lies."""
    if result.type not in ("SyntaxError", "IndentationError", "TabError") or not script.code:
        return False
    frames = result.raw.exceptions[0].frames if result.raw and result.raw.exceptions else None
    return script.tree() is None or (frames is not None and len(frames) <= 1)


def _lines(result: Result, script: Script) -> list[int]:
    if raw := result.raw:
        return raw.script_lines or ([raw.exit_line] if raw.exit_line else [])
    matching = [s for s in script.statements if s.text == result.statement]
    return [matching[0].lines[0]] if len(matching) == 1 else []


def _statement(result: Result, script: Script) -> Statement | None:
    lines = _lines(result, script)
    return script.statement_at(lines[-1]) if lines else None
