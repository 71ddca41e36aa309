"""Writing down, as it happens, what the running test does. A crash then loses nothing before it."""

import inspect
import linecache
import os
import sys
import time
import traceback
from collections import Counter
from typing import Any, Dict, List, Optional, Tuple

from ..reach import Reach
from ..witness import chain_of
from .board import TEST, Board

_PROBE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_REPEAT_LIMIT = 100  # of one block in one test, which may loop over thousands of values
_WARNING_LIMIT = 20

Opened = Optional[Dict[str, Any]]


class Journal:
    def __init__(self, board: Board, session: str, copy: str) -> None:
        self._board = board
        self._session = session
        self._copy = copy + os.sep
        self._reach = Reach()
        self._test: Optional[str] = None

    def open_test(self, test: str) -> None:
        self._test, self._started, self._pid = test, time.monotonic(), os.getpid()
        self._repeats: "Counter[Tuple[int, ...]]" = Counter()
        self._reach.take()
        self._write(session=self._session)

    def close_test(self, trouble: Optional[Dict[str, str]]) -> None:
        self._write(seconds=time.monotonic() - self._started, trouble=trouble)
        self._test = None

    def open_block(self) -> Opened:
        """A block is known by the tests' lines that led to it, and by how often they have."""
        stack = traceback.walk_stack(sys._getframe())
        frames = [frame for frame, _ in stack if frame.f_code.co_filename.startswith(self._copy)]
        opened: Opened = None
        if self._test and frames:
            lines = tuple(frame.f_lineno for frame in reversed(frames))
            self._repeats[lines] += 1
            if self._repeats[lines] <= _REPEAT_LIMIT:
                code = frames[0].f_code
                opened = {"place": [*lines, self._repeats[lines]], "path": code.co_filename}
                opened["code"], opened["first_line"] = _source(code)
                self._write(opened=opened)
        self._reach.start()
        return opened

    def close_block(
        self, opened: Opened, error: Optional[BaseException], is_expected: bool, warned: List[Any]
    ) -> None:
        self._reach.stop()
        reached = self._reach.take(ignoring=(self._copy, _PROBE))
        if opened:
            told = [_in_words(warning.message) for warning in warned]
            self._write(
                closed=opened["place"],
                exceptions=[] if error is None else _exceptions(error),
                is_expected=is_expected,
                warnings=sorted(set(told), key=told.index)[:_WARNING_LIMIT],
                reached=reached,
            )

    def drop_block(self, opened: Opened) -> None:
        self._reach.stop()
        if opened:
            self._write(dropped=opened["place"])

    def _write(self, **event: Any) -> None:
        if self._test and os.getpid() == self._pid:  # not in a child that the test forked
            self._board.add(TEST, self._test, event)


def _source(code: Any) -> Tuple[str, int]:
    try:
        lines, first = inspect.getsourcelines(code)
    except Exception:  # generated code has none
        return "", 1
    return "".join(lines), max(first, 1)


def _exceptions(error: BaseException) -> List[Dict[str, Any]]:
    exceptions = chain_of(error)
    for exception in exceptions:
        exception["frames"] = [
            dict(frame, code=linecache.getline(frame["file"], frame["line"]).strip()[:300])
            for frame in exception["frames"]
            if not frame["file"].startswith(_PROBE)
        ]
    return exceptions


def _in_words(warning: BaseException) -> str:
    return f"{type(warning).__name__}: {chain_of(warning)[0]['message']}"
