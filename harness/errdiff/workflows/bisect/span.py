"""The releases that a bisection covers."""

from collections.abc import Sequence
from typing import NamedTuple

from errdiff.corpus.case import Case
from errdiff.corpus.requires import alternatives
from errdiff.envs.releases import cpu_builds
from errdiff.envs.releases.listing import Release, release_of, releases_of
from errdiff.libraries.names import main_name
from errdiff.support import progress
from errdiff.support.errors import UsageError


class Span(NamedTuple):
    case: Case
    releases: Sequence[Release]


def spans(cases: Sequence[Case], package: str, first: str | None, last: str | None) -> list[Span]:
    """A case that allows too few of the range is left out, unless all are."""
    found, refusals = [], {}
    for case in cases:
        try:
            found.append(Span(case, _span(case, package, first, last)))
        except UsageError as error:
            refusals[case.id] = error
    if not found:
        raise next(iter(refusals.values()))
    for name, refusal in refusals.items():
        progress.say(f"Left out {name}: {refusal.cause}.")
    return found


def _span(case: Case, package: str, first: str | None, last: str | None) -> list[Release]:
    """Yanked ones included. An end that isn't given is the furthest that the case allows."""
    start, end = (release_of(package, version) if version else None for version in (first, last))
    releases = [r for r in releases_of(package) if not r.version.is_prerelease or r in (start, end)]
    allowed = [release for release in releases if _allows(case, package, release)] or releases
    allowed = cpu_builds.light_among(package, allowed) or allowed
    if allowed:
        start, end = start or allowed[0], end or allowed[-1]
    if start and end and start.version > end.version:
        raise UsageError(
            f"The range is empty, since {package} {start.version} comes after {end.version}",
            "give `--from` an older release than `--to`",
        )
    chosen = [r for r in releases if start and end and start.version <= r.version <= end.version]
    if sum(not release.yanked for release in chosen) < 2:
        raise UsageError(
            f"The range holds fewer than two releases of {package} that aren't yanked",
            "widen it with `--from` and `--to`",
        )
    return chosen


def newest(package: str) -> Release:
    releases = releases_of(package)
    return max(releases, key=lambda r: (not r.yanked, not r.version.is_prerelease, r.version))


def _allows(case: Case, package: str, release: Release) -> bool:
    wanted = main_name(package)
    entries = [[b for name, b in alternatives(entry) if name == wanted] for entry in case.requires]
    return all(any(release.version in bounds for bounds in entry) for entry in entries if entry)
