"""A run: its results, and the facts that go with them."""

from dataclasses import dataclass, field

from msgspec import Struct

from errdiff.model.facts import CaseFacts, EnvironmentFacts
from errdiff.model.result import FAILING_VERDICTS, Result, Verdict
from errdiff.support.errors import UnavailableError, UsageError

FORMAT = 1


class Header(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    errdiff: str | None = None
    started: str | None = None
    platform: str | None = None
    runner: str | None = None
    gpu: bool = False
    cold: bool = False


class Closing(Struct, frozen=True):
    complete: bool


Record = Header | EnvironmentFacts | CaseFacts | Result | Closing


@dataclass
class Run:
    header: Header = field(default_factory=Header)
    environments: dict[str, EnvironmentFacts] = field(default_factory=dict)
    cases: dict[str, CaseFacts] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    complete: bool = False

    def add(self, record: Record) -> None:
        match record:
            case Header():
                self.header, self.complete = record, False
            case EnvironmentFacts():
                self.environments[record.environment] = record
            case CaseFacts():
                self.cases[record.id] = record
            case Result():
                self.results.append(record)
            case Closing():
                self.complete = record.complete

    def records(self) -> list[Record]:
        facts: list[Record] = [*self.environments.values(), *self.cases.values()]
        return [self.header, *facts, *self.results, *([Closing(True)] if self.complete else [])]

    def having(self, *verdicts: Verdict) -> list[Result]:
        return [result for result in self.results if result.verdict in verdicts]

    @property
    def exit_code(self) -> int:
        if any(result.bad_input for result in self.results):
            return UsageError.exit_code
        if self.having(*FAILING_VERDICTS):
            return 1
        if self.having("error") or not self.complete:
            return UnavailableError.exit_code
        return 0 if self.having("ok", "observed") else UsageError.exit_code
