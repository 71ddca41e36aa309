"""What one side told its user, in the parts that proofs and notices read."""

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from errdiff.messages.grading.origin import Origin, origin_of, raise_site, site_of
from errdiff.messages.normalize import normalize
from errdiff.messages.remarks import is_deprecation
from errdiff.model.facts import CaseFacts
from errdiff.model.observation import Raised
from errdiff.model.result import Diagnostic, RaiseSite, Result
from errdiff.support import patterns

READ_LIMIT = 20_000  # characters, so that a huge message is judged in bounded time
_ENTRY_LIMIT = 1000
_WARNING = re.compile(
    r"(?s)(?:(?P<file>[^\n]+?):(?:\d+|N): )?(?P<category>\w*Warning):\s*(?P<words>.*)"
)


@dataclass(frozen=True)
class Error:
    """One of the exceptions that the user sees."""

    type: str
    message: str  # with its notes
    relation: str = "raised"  # or "cause", "context", "member"
    site: RaiseSite | None = None
    bases: tuple[str, ...] = ()  # its class and all above it; empty if they aren't known
    has_notes: bool = False
    statement: str = ""  # the user's

    @property
    def name(self) -> str:
        return self.type.rpartition(".")[2]

    @cached_property
    def origin(self) -> Origin:
        if self.has_notes:
            return "check"
        return origin_of(self.name, self.message, self.statement, self.site)


@dataclass(frozen=True)
class Remark:
    """A warning, or another line of output."""

    words: str
    category: str | None = None
    file: str | None = None  # that it names

    @property
    def names_a_library(self) -> bool:
        return bool(self.file and self.file.startswith("<lib>"))


@dataclass(frozen=True)
class Side:
    told: Diagnostic
    result: Result

    @cached_property
    def errors(self) -> list[Error]:
        """The one that it ends with comes first. Without a traceback, that is the only one."""
        if self.told.outcome != "raises":
            return []
        raw = self.result.raw
        seen = list(enumerate(raw.exceptions if raw else ()))
        first = self._error(seen[0][1] if seen else Raised(), site_of(self.result))
        return [
            dataclasses.replace(
                first, type=self.told.type or "", message=(self.told.message or "")[:READ_LIMIT]
            ),
            *(self._error(each, raise_site(raw, n)) for n, each in seen[1:] if not each.hidden),
        ]

    def _error(self, raised: Raised, site: RaiseSite | None) -> Error:
        return Error(
            type=raised.type,
            message=normalize(
                "\n".join([raised.message, *raised.notes])[:READ_LIMIT], self.result.raw
            ),
            relation=raised.relation,
            site=site,
            bases=raised.bases,
            has_notes=bool(raised.notes),
            statement=self.told.statement or "",
        )

    @cached_property
    def text(self) -> str:
        return self.told.text[:READ_LIMIT]

    @cached_property
    def remarks(self) -> list[Remark]:
        def read(entry: str) -> Remark:
            found = _WARNING.fullmatch(entry)
            return Remark(**found.groupdict()) if found else Remark(entry)

        return [read(entry[:READ_LIMIT]) for entry in self.told.output[:_ENTRY_LIMIT]]

    @property
    def warning_bases(self) -> tuple[str, ...]:
        """They are known of the one warning that a test was given."""
        raw = self.result.raw if self.told.outcome == "passes" else None
        return raw.exceptions[0].bases if raw and raw.exceptions else ()


def clues_given(told: Diagnostic, case: CaseFacts) -> list[str]:
    """A deprecation beside an error may well name the very function that fails."""
    output = (each for each in told.output if told.outcome == "passes" or not is_deprecation(each))
    return patterns.clues_in(case.clues, replace(told, output=(*output,)).text)


def counterparts(old: Side, new: Side) -> Iterator[tuple[Error, Error]]:
    """The errors that they end with; then causes, and members, where it is plain which is which."""
    yield from zip(old.errors[:1], new.errors[:1], strict=False)
    for relation in ("cause", "member"):
        before, after = ([e for e in side.errors if e.relation == relation] for side in (old, new))
        for error in list(before):
            if twin := next((each for each in after if each.message == error.message), None):
                before.remove(error)
                after.remove(twin)
                yield error, twin
        if len(before) == len(after):
            yield from zip(before, after, strict=True)
