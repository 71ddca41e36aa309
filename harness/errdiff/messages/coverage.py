"""How much of a library a comparison saw."""

from dataclasses import dataclass, field

from errdiff.messages.gaps import Gap
from errdiff.messages.statements.pairing import StatementChange
from errdiff.messages.statements.statement import Unread


@dataclass(frozen=True, kw_only=True)
class SourceCoverage:
    packages: list[str]  # that were read
    left_out: list[str]  # that differ, and were not
    raises: int  # error statements on the new side
    reached: int  # of those
    changes: list[tuple[StatementChange, bool]]  # each with whether it was reached
    unread: list[Unread]
    is_newly_unread: bool  # a file with error statements can be parsed only on the old side
    checkout_paths: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TestCoverage:
    ran: int  # tests that passed on the old side
    compared: int  # messages
    unchanged: int
    seconds: float  # that the tests took themselves; cached ones took none
    not_run: list[Gap]  # tests and files that couldn't
    uncollected: list[str]  # those of the files that pytest can't collect on the new side either
    skipped: int  # by the project itself
    left_out: int  # for time, since they look for no message
    gone: list[str]  # tests that went together with what they tested
    cut: list[str]  # tests that were told more messages than are compared
    strays: list[str]  # files of the library that ran, and weren't their side's
