"""JUnit XML, for a run and for a night."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from errdiff.execution.job import Replay
from errdiff.execution.settings import Settings
from errdiff.messages.prose import describe
from errdiff.model.result import Result, Role
from errdiff.model.run import Run
from errdiff.render.changes import change_text
from errdiff.render.failure import explain
from errdiff.render.reference.common import trouble
from errdiff.render.text import excerpt, printable

if TYPE_CHECKING:  # `run` must start without the installers that a night imports
    from errdiff.workflows.nightly.merge import Night

_COUNTS = {"failure": "failures", "error": "errors", "skipped": "skipped"}


class _Note(NamedTuple):
    tag: str
    message: str
    text: str


def run_junit(run: Run, troubles: Sequence[Replay], settings: Settings) -> str:
    """Named as pytest names the same scripts."""
    accounts = {_key(replay.result): explain(replay, settings) for replay in troubles}
    tests = []
    for result in run.results:
        note = None
        if account := accounts.get(_key(result)):
            tag = "error" if result.verdict == "error" else "failure"
            note = _Note(tag, account.partition("\n")[0], account)
        elif result.verdict == "skipped":
            note = _Note("skipped", result.reason or "", "")
        classname = f"cases/{result.case}/{result.script}".replace("/", ".")
        tests.append(_test(classname, result.env, result, note))
    return _document("pytest", tests)


def night_junit(night: "Night") -> str:
    worse = {(c.case, c.env, c.script): c for c in night.since.changes if c.is_regression}
    tests = []
    for result in night.run.results:
        note = None
        if change := worse.get(_key(result)):
            note = _Note("failure", f"{change.grade} than last night", change_text(change))
        elif result in night.for_review:
            note = _Note("skipped", f"for review: {trouble(result)}", excerpt(describe(result)))
        elif result in night.failures or result.verdict in ("error", "skipped"):
            tag = "failure" if result in night.failures else str(result.verdict)
            note = _Note(tag, trouble(result), excerpt(describe(result)))
        tests.append(_test(result.case, f"{result.script}.py::{result.env}", result, note))
    return _document("errdiff", tests)


def _key(result: Result) -> tuple[str, str | None, Role]:
    return result.case, result.env, result.script


def _test(classname: str, name: str, result: Result, note: _Note | None) -> Element:
    seconds = str(result.seconds or 0)
    test = Element("testcase", classname=printable(classname), name=printable(name), time=seconds)
    if note:
        SubElement(test, note.tag, message=printable(note.message)).text = note.text
    return test


def _document(name: str, tests: Sequence[Element]) -> str:
    suites = Element("testsuites")
    seconds = sum(float(test.attrib["time"]) for test in tests)
    suite = SubElement(suites, "testsuite", name=name, tests=str(len(tests)), time=f"{seconds:.3f}")
    suite.extend(tests)
    for tag, attribute in _COUNTS.items():
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    return tostring(suites, encoding="unicode") + "\n"
