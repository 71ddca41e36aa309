"""What a bisection found."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from errdiff.messages.changes import Change, change_between
from errdiff.messages.comparison import Moved
from errdiff.model.facts import CaseFacts
from errdiff.model.finding import Finding
from errdiff.model.result import Result


class ReleaseResult(Struct, frozen=True, kw_only=True):
    """One release of the range."""

    version: str
    released: date | None = None
    state: Literal["tested", "untestable", "not run", "yanked"]
    reason: Finding | None = None  # why it is untestable
    packages: dict[str, str] = {}  # with "python"
    result: Result | None = None


class Cause(Struct, frozen=True):
    """What the change follows when the two sides exchange packages."""

    kind: Literal["package", "others", "unknown"]
    suspects: tuple[str, ...] = ()  # with "others"


class Boundary(Struct, frozen=True, kw_only=True):
    change: Change
    old: ReleaseResult
    new: ReleaseResult
    untestable: tuple[str, ...]  # between the two; the change may have come with any of them
    moved: tuple[Moved, ...]  # besides the package
    cause: Cause


class Bisection(Struct, frozen=True, kw_only=True):
    case: CaseFacts
    package: str
    extras: tuple[str, ...] = ()
    newest: str  # in the index, whatever the range
    releases: tuple[ReleaseResult, ...]
    boundaries: tuple[Boundary, ...]

    @property
    def tested(self) -> list[ReleaseResult]:
        return [release for release in self.releases if release.result]

    @property
    def regressions(self) -> list[Boundary]:
        """Those that no later release has made good."""

        def stands(boundary: Boundary) -> bool:
            later = self.tested[self.tested.index(boundary.new) :]
            changes = (change_across(boundary.old, release, self.case) for release in later)
            return all(change and change.is_regression for change in changes)

        return list(filter(stands, self.boundaries))


def change_across(old: ReleaseResult, new: ReleaseResult, case: CaseFacts) -> Change | None:
    assert old.result and new.result
    return change_between(old.result, new.result, case, (old.version, new.version))


def changes_along(
    releases: list[ReleaseResult], case: CaseFacts
) -> Iterator[tuple[ReleaseResult, ReleaseResult, Change]]:
    for old, new in pairwise(release for release in releases if release.result):
        if change := change_across(old, new, case):
            yield old, new, change
