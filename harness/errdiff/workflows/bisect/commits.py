"""Bisecting a checkout's commits. The checkout is only read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from errdiff.corpus.case import Case
from errdiff.envs.environment import Overlay
from errdiff.envs.releases.commits import Commit, line_between, touching
from errdiff.messages.raising_line import library_files
from errdiff.model.finding import Finding
from errdiff.model.result import Result
from errdiff.support import progress
from errdiff.support.errors import UsageError
from errdiff.support.plural import plural
from errdiff.workflows.bisect import search
from errdiff.workflows.bisect.bisection import Bisection, Boundary, Cause, Stop, boundaries_along
from errdiff.workflows.bisect.hunt import Hunt, Listener, Outcome, outcome_at
from errdiff.workflows.bisect.installs import Installs
from errdiff.workflows.bisect.search import Search
from errdiff.workflows.bisect.tester import Tester

_WORD_PAIR = re.compile(r"\b(?=([A-Za-z]{2,30} [A-Za-z]{2,30})\b)")
_PAIRS_LIMIT = 50


class Commits:
    controls_boundaries = False

    def __init__(self, installs: Installs, commits: Sequence[Commit]) -> None:
        self.package, self.commits = installs.package, commits
        self.stops = [
            Stop(version=each.hash, subject=each.subject, released=each.date, state="not run")
            for each in commits
        ]
        self.sets_out_aside = _sets_out_aside(commits)
        self._installs = installs

    def environment(self, case: Case, position: int) -> Overlay | Finding:
        return self._installs.of(self.commits[position].hash)


@dataclass(frozen=True)
class CommitBisector:
    installs: Installs
    tester: Tester
    listener: Listener
    workers: int
    exhaustive: bool = False
    samples_between_equal_ends: bool = True

    def run(self, cases: Sequence[Case], commits: Sequence[Commit]) -> list[Bisection]:
        line = Commits(self.installs, commits)
        count = len(commits) - 1 - line.sets_out_aside
        progress.say(f"{line.package} has {plural(count, 'commit')} in the range")
        found = self._stops(line, cases)
        return [
            Bisection(
                case=case.facts,
                package=line.package,
                stops=tuple(found[case.id]),
                boundaries=tuple(self._boundaries(line, case, found[case.id])),
            )
            for case in cases
        ]

    def _stops(self, line: Commits, cases: Sequence[Case]) -> dict[str, list[Stop]]:
        while True:
            hunt = Hunt(line, cases, self.tester, self.listener)
            hunt.observe([(case.id, end) for case in cases for end in (0, len(line.stops) - 1)])
            ways = max(self.workers // len(cases), 1)
            hunt.narrow({name: self._search(line, s, ways) for name, s in hunt.found.items()})
            found = [b for c in cases for b in boundaries_along(hunt.found[c.id], c.facts)]
            sides = [[stop.version for stop in (b.old, *b.untestable, b.new)] for b in found]
            if self.installs.vouch_for(sides):
                return hunt.found

    def _search(self, line: Commits, stops: Sequence[Stop], ways: int) -> Search[Outcome]:
        """Where the ends differ, the commits that touch a file which raised are tried first."""
        last = len(stops) - 1
        results = [stops[0].result, stops[last].result]
        old, new = outcome_at(stops[0]), outcome_at(stops[last])
        if old and old == new and not self.samples_between_equal_ends:
            return Search((), seen={0: old, last: new})
        files = {file for each in results if each for file in library_files(each.raw)[-1:]}
        suspects = touching(self.installs.checkout, line.commits, files)
        if self.exhaustive:
            first = set(range(last + 1))
        elif old and new and old != new:
            words = _changed_words(old.result, new.result)
            wording = touching(self.installs.checkout, line.commits, files, words) if words else ()
            first = search.spread_around(sorted({0, *suspects, last}), max(wording, default=None))
        else:
            first = search.spread(range(last + 1))
        return Search(first, seen={0: old, last: new}, suspects=suspects, ways=ways)

    def _boundaries(self, line: Commits, case: Case, stops: Sequence[Stop]) -> Iterable[Boundary]:
        parents = {commit.hash: commit.parents for commit in line.commits}
        for boundary in boundaries_along(stops, case.facts):
            cause = Cause("unknown" if boundary.moved_besides(line.package) else "package")
            is_fork = line.sets_out_aside and boundary.new.version == line.commits[1].hash
            found = replace(boundary, cause=cause, is_fork=is_fork)
            match parents[found.new.version]:
                case (first, tip) if first == found.old.version:
                    found = self._within_branch(case, found, tip) or found
            yield found

    def _within_branch(self, case: Case, merge: Boundary, tip: str) -> Boundary | None:
        """The commit that brought the same change to the branch that was merged."""
        try:
            commits = line_between(self.installs.checkout, merge.old.version, tip)
        except UsageError:  # it has a root of its own
            return None
        [branch] = self.run([case], commits[1:] if _sets_out_aside(commits) else commits)
        alike = [each for each in branch.boundaries if each.change.after == merge.change.after]
        return replace(alike[-1], merged_by=merge.new) if alike else None


def _changed_words(old: Result, new: Result) -> str:
    """A pattern for the pairs of words that only one of the two messages has."""
    before, after = (set(_WORD_PAIR.findall(each.message or "")) for each in (old, new))
    return "|".join(sorted(before ^ after)[:_PAIRS_LIMIT])


def _sets_out_aside(commits: Sequence[Commit]) -> bool:
    """Whether the second is an older commit, from which the first one's branch set out."""
    return commits[1].parents[:1] != (commits[0].hash,)
