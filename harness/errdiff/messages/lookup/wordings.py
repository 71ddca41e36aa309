"""All that a case is known to print, and where it does."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from errdiff.corpus import snapshots
from errdiff.corpus.case import Case
from errdiff.corpus.history import History, Origin, Stretch
from errdiff.corpus.manifest import Signature, as_list
from errdiff.messages.lookup.entry import Releases
from errdiff.model.result import Diagnostic


class Wording(NamedTuple):
    diagnostic: Diagnostic
    env: str | None = None
    releases: Releases | None = None
    follows: Releases | None = None  # those just before them in the case's history
    is_reported: bool = False


def wordings(
    case: Case, diagnostics: Mapping[str, Diagnostic], histories: Iterable[History]
) -> list[Wording]:
    """Oldest first, and the best attested last."""
    was_on_gpu = any(snapshots.device_of(name) == "gpu" for name in diagnostics)
    unseen = [
        signature
        for signature in case.manifest.signature
        if not diagnostics or (signature.device == "gpu" and not was_on_gpu)
    ]
    return [
        *(Wording(as_raised(r.message), is_reported=True) for r in case.manifest.reported[::-1]),
        *(Wording(_from_signature(signature)) for signature in unseen),
        *(wording for history in histories for wording in _from_history(case, history)),
        *(Wording(diagnostic, env=name) for name, diagnostic in diagnostics.items()),
    ]


def joined_releases(alike: Iterable[Wording]) -> list[Releases]:
    """Those in a row as one."""
    joined: list[Releases] = []
    latest = None
    for wording in alike:
        if releases := wording.releases:
            first = joined.pop().first if latest and wording.follows == latest else releases.first
            joined.append(Releases(releases.package, first, releases.last))
            latest = releases
    return joined


def as_raised(last_line: str) -> Diagnostic:
    kind, _, message = last_line.partition(": ")
    if message and re.fullmatch(r"[\w.]+", kind):
        return Diagnostic(outcome="raises", type=kind, message=message)
    return Diagnostic(outcome="raises", message=last_line)


def _from_signature(signature: Signature) -> Diagnostic:
    """All that is known where there is no snapshot."""
    return Diagnostic(
        outcome=signature.outcome,
        type=signature.type,
        message=" [...] ".join(as_list(signature.message)),
        output=tuple(as_list(signature.output)),
    )


def _from_history(case: Case, history: History) -> Iterator[Wording]:
    if case.id not in history.entries:
        return
    order = {release.version: number for number, release in enumerate(history.releases)}
    runs = [(e.releases.split(), e) for e in history.of(case) if not isinstance(e, Origin)]
    runs = [(versions, entry) for versions, entry in runs if versions]
    before = None
    for versions, entry in sorted(runs, key=lambda run: order.get(run[0][0], 0)):
        releases = Releases(history.header.package, versions[0], versions[-1])
        if isinstance(entry, Stretch):
            yield Wording(entry.told, releases=releases, follows=before)
        before = releases
