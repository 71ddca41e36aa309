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
    is_newly_unread: bool  # a file can be parsed only on the old side, or is new
    checkout_paths: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class TestCoverage:
    compared: int  # blocks that expect an error or a warning
    unchanged: int
    not_run: list[Gap]
