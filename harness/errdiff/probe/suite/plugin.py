"""The pytest plugin: it lists the test files, then collects and runs those that it can claim."""

import os
import random
import re
import signal
import sys
import time
from functools import partial
from typing import Any, Dict, Iterator, List, Optional

import pytest
from _pytest.reports import CollectReport

from . import SESSION_SECONDS, blocks, forking, picking
from .board import COLLECTED, FILE, FINISHED, LISTING, SESSION, TEST, Board
from .journal import Journal

_Trouble = Dict[str, str]


class Plugin:
    def __init__(self, plan: Dict[str, Any], board: Board, name: str, copy: str) -> None:
        self._plan, self._board, self._name, self._copy = plan, board, name, copy
        self._retire_at = time.monotonic() + SESSION_SECONDS
        self._picker = picking.Picker(copy)
        self._journal = Journal(board, name, copy)
        self._modules: Dict[str, Any] = {}
        self._troubles: Dict[str, _Trouble] = {}  # by pytest's id
        blocks.stand_in_everywhere(self._journal)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Optional[CollectReport]:
        """pytest collects by the project's own rules, since plugins act on what it finds."""
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return None
        only = self._plan["only"]
        if isinstance(collector, pytest.Module) and (only is None or collector.nodeid in only):
            path = self._path(collector)
            is_own = os.path.realpath(path) == path  # a link leads to the side's file
            if is_own and picking.may_hold_blocks(path):
                self._modules[collector.nodeid] = collector
                if not self._board.has(FINISHED, collector.nodeid):
                    _allow(self._plan["loading_seconds"])
                    self._board.add(SESSION, self._name, collector.nodeid)
                    if self._plan["forks"]:
                        forking.preload(path, self._copy)
                    _seed()
                    return None
        return CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._troubles.setdefault(report.nodeid, _trouble(report, "uncollectable"))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not report.passed:
            self._troubles.setdefault(report.nodeid, _trouble(report, "fails"))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        self._board.add(SESSION, self._name, None)
        self._board.add(LISTING, "", {"files": list(self._modules), "troubles": self._troubles})
        for module in self._turns():
            if self._plan["forks"]:
                while self._has_work(module):
                    forking.in_fork(partial(self._run_each_alone, module))
            else:
                for item in self._claimed(module):
                    # With the session as the next item, its fixtures last until it ends.
                    self._run(item, following=session)
        _allow(self._plan["test_seconds"])
        return True

    def _turns(self) -> Iterator[Any]:
        """Files that no session has; then those that another is still at, or has died in."""
        for is_helping in (False, True):
            for file, module in self._modules.items():
                if self._has_work(module) and (is_helping or self._board.claim(FILE, file)):
                    yield module

    def _has_work(self, module: Any) -> bool:
        return time.monotonic() < self._retire_at and not self._board.has(FINISHED, module.nodeid)

    def _claimed(self, module: Any) -> Iterator[Any]:
        items = self._collect(module)
        for item in items:
            if self._board.claim(TEST, item.nodeid):
                if item is items[-1]:  # or others would collect the file only to find that out
                    self._board.claim(FINISHED, module.nodeid)
                yield item
                if time.monotonic() > self._retire_at:
                    return
        self._board.claim(FINISHED, module.nodeid)

    def _collect(self, module: Any) -> List[Any]:
        only = self._plan["only"]
        own = (item for item in module.session.items if module in item.listchain())
        items = list(filter(self._picker.picks, own))
        items = [item for item in items if only is None or item.nodeid in only[module.nodeid]]
        tests = [item.nodeid for item in items]
        self._board.add(COLLECTED, module.nodeid, {"tests": tests, "troubles": {}})
        return items

    def _run_each_alone(self, module: Any) -> None:
        for item in self._claimed(module):
            if forking.has_threads():  # the next test then collects the file anew
                self._run(item, following=None)
                return
            forking.in_fork(partial(self._run, item, following=None))

    def _run(self, item: Any, following: Any) -> None:
        _allow(self._plan["test_seconds"])
        self._journal.open_test(item.nodeid)
        if getattr(item, "cls", None):
            blocks.stand_in_on(item.cls, self._journal)
        _seed()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        self._journal.close_test(self._troubles.pop(item.nodeid, None))

    def _path(self, module: Any) -> str:
        return os.path.join(self._copy, module.nodeid)


def _allow(seconds: int) -> None:
    """The kernel then ends the process, even where it is stuck in compiled code."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)


def _seed() -> None:
    """Tests make up random values, which messages then quote."""
    random.seed(0)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def _trouble(report: Any, kind: str) -> _Trouble:
    if report.skipped and isinstance(report.longrepr, tuple):
        kind, words = "skipped", re.sub("^Skipped: ", "", report.longrepr[2])
    else:
        text = str(report.longrepr)
        errors = re.findall(r"(?m)^E {3}(\S.*)", text)
        crash = getattr(report.longrepr, "reprcrash", None)
        words = crash.message if crash else errors[-1] if errors else text
    first_line = words.strip().partition("\n")[0][:300]
    return {"kind": kind, "words": first_line.encode("utf-8", "backslashreplace").decode()}
