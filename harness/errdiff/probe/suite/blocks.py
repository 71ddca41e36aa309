"""Stand-ins for `pytest.raises` and its kin, which note what they got and never object to it."""

import unittest
import warnings
from typing import Any, Callable, Dict, List, Optional, Type

import pytest

from .journal import Journal

_real_raises: Any = pytest.raises
_NO_RESULT = pytest.skip.Exception, pytest.fail.Exception, unittest.SkipTest
_INCIDENTAL = ResourceWarning, ImportWarning  # they come when the collector or an import does
_openers: List[Callable[..., Any]] = []


class Block:
    def __init__(self, journal: Journal, expected: Any) -> None:
        self._journal = journal
        self._expected = expected

    def __enter__(self) -> Any:
        self._catching = warnings.catch_warnings(record=True)
        self.warnings: List[warnings.WarningMessage] = self._catching.__enter__()
        self._opened = self._journal.open_block()
        return self

    def _close(self, error: Optional[BaseException]) -> bool:
        """False if the test itself broke off, so that the block tells nothing."""
        is_expected = self._expects(error)
        has_result = is_expected or not isinstance(error, _NO_RESULT)
        told = [
            warning
            for warning in self.warnings
            if warning.category not in _INCIDENTAL or self._expects(warning.message)
        ]
        self._catching.__exit__(None, None, None)
        if has_result:
            self._journal.close_block(self._opened, error, is_expected, self._telling(error, told))
        else:
            self._journal.drop_block(self._opened)
        return has_result

    def _telling(self, error: Optional[BaseException], told: List[Any]) -> List[Any]:
        return told

    def _expects(self, value: object) -> bool:
        try:
            return isinstance(value, self._expected)
        except TypeError:  # a test may name no class at all
            return False


class Raises(Block):
    def __exit__(self, kind: Any, error: Optional[BaseException], traceback: Any) -> bool:
        has_result = self._close(error)
        for warning in self.warnings:  # a block around this one may be waiting for them
            vars(warnings)["_showwarnmsg"](warning)
        if error is not None:
            self.exception = error
        return has_result

    def _telling(self, error: Optional[BaseException], told: List[Any]) -> List[Any]:
        return told if error is None else []


class PytestRaises(Raises):
    def __enter__(self) -> Any:
        self._real = _real_raises(BaseException)
        self.information = self._real.__enter__()
        self.information.match = lambda regexp: True
        super().__enter__()
        return self.information

    def __exit__(self, kind: Any, error: Optional[BaseException], traceback: Any) -> bool:
        has_result = super().__exit__(kind, error, traceback)
        if error is not None:
            self._real.__exit__(kind, error, traceback)
        return has_result


class Warns(Block):
    """It has what tests ask of both pytest's recorder and unittest's."""

    def __enter__(self) -> Any:
        super().__enter__()
        warnings.simplefilter("always")
        return self

    def __exit__(self, kind: Any, error: Optional[BaseException], traceback: Any) -> None:
        self._close(error)
        wanted = [warning for warning in self.warnings if self._expects(warning.message)]
        for first in (wanted or self.warnings)[:1]:
            self.warning, self.filename, self.lineno = first.message, first.filename, first.lineno

    def __len__(self) -> int:
        return len(self.warnings)

    def __getitem__(self, index: int) -> warnings.WarningMessage:
        return self.warnings[index]

    def pop(self, cls: Type[Warning] = Warning) -> warnings.WarningMessage:
        matching = [issubclass(warning.category, cls) for warning in self.warnings]
        return self.warnings.pop(matching.index(True))

    @property
    def list(self) -> List[warnings.WarningMessage]:
        return self.warnings


# Each with its kind of block, and the count of its arguments before a function to call.
_OF_PYTEST = {"raises": (PytestRaises, 1), "warns": (Warns, 1), "deprecated_call": (Warns, 0)}
_OF_CLASSES = {
    "assertRaises": (Raises, 1),
    "assertRaisesRegex": (Raises, 2),
    "assertRaisesRegexp": (Raises, 2),
    "assertRaisesWithLiteralMatch": (Raises, 2),
    "assertRaisesWithPredicateMatch": (Raises, 2),
    "assertWarns": (Warns, 1),
    "assertWarnsRegex": (Warns, 2),
}


def stand_in_everywhere(journal: Journal) -> None:
    """Before any conftest or test is imported, since they may import these by name."""
    _replace(pytest, _OF_PYTEST, journal, skipped=0)
    stand_in_on(unittest.TestCase, journal)


def stand_in_on(test_class: type, journal: Journal) -> None:
    """A base class may bring methods of its own, which check the message themselves."""
    _replace(test_class, _OF_CLASSES, journal, skipped=1)


def is_opener(function: object) -> bool:
    return any(function is opener for opener in _openers)


def _replace(owner: object, table: Dict[str, Any], journal: Journal, skipped: int) -> None:
    for name, (kind, leading) in table.items():
        original = getattr(owner, name, None)
        if original and not is_opener(original):
            opener = _opener(kind, journal, skipped, leading)
            vars(opener).update(getattr(original, "__dict__", {}))  # `pytest.raises.Exception`
            _openers.append(opener)
            setattr(owner, name, opener)


def _opener(kind: Any, journal: Journal, skipped: int, leading: int) -> Callable[..., Any]:
    def open_block(*arguments: Any, **keywords: Any) -> Any:
        own, call = arguments[skipped : skipped + leading], arguments[skipped + leading :]
        block = kind(journal, own[0] if own else keywords.get("expected_exception", Warning))
        if not call:
            return block
        returned = None
        with block:
            returned = call[0](*call[1:], **keywords)
        return getattr(block, "information", returned)

    return open_block
