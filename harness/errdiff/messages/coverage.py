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
    compared: int  # blocks that expect an error or a warning
    unchanged: int
    seconds: float  # that the tests took themselves; cached ones took none
    not_run: list[Gap]
