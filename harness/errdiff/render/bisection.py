"""A bisection as text, as JSON, and as a Markdown report that is ready to file."""

import shlex
from collections.abc import Iterator
from itertools import groupby

from errdiff.messages.comparison import Moved
from errdiff.messages.prose import describe
from errdiff.model.result import Diagnostic
from errdiff.render import markdown
from errdiff.render.changes import change_markdown, change_text, changes_json
from errdiff.render.findings import worded
from errdiff.render.reasons import reasons_of
from errdiff.render.text import excerpt, printable, table
from errdiff.support.plural import plural
from errdiff.workflows.bisect.bisection import Bisection, Boundary, ReleaseResult

_SUMMARY_WIDTH = 90
_MOVED_LISTED = 12


def render_bisection(bisection: Bisection, form: str) -> str:
    """`form` is the value of `--format`."""
    return {"text": _text, "markdown": _markdown, "json": _json}[form](bisection)


def _text(bisection: Bisection) -> str:
    blocks = []
    for boundary in bisection.boundaries:
        title = "\n".join([f"== {_title(bisection, boundary)} ==", *_remarks(bisection, boundary)])
        blocks.append(change_text(boundary.change, title))
    heading = f"{bisection.case.id}: {plural(len(bisection.boundaries), 'change')}"
    blocks += [printable(f"== {heading} =="), table(list(_rows(bisection)))]
    blocks.append(printable("\n".join(_coverage(bisection))))
    hint = "Add `--format markdown` for a report that is ready to file; no script is run again."
    return "\n\n".join([*blocks, hint])


def why_nothing_compares(bisection: Bisection) -> str:
    untestable = [release for release in bisection.releases if release.reason]
    tried, last = len(untestable) + len(bisection.tested), untestable[-1]
    return (
        f"{len(untestable)} of the {tried} releases tried are untestable, so nothing can be "
        f"compared ({bisection.package} {last.version}, since {_reason(last)})"
    )


def _reason(release: ReleaseResult) -> str:
    if release.reason is None:
        return ""
    cure = " (`--with` adds a package)" if release.reason.rule == "package-absent" else ""
    return worded(release.reason) + cure


def _json(bisection: Bisection) -> str:
    releases = [
        {
            "version": release.version,
            "released": release.released,
            "state": release.state,
            "reason": _reason(release) or None,
        }
        for release in bisection.releases
    ]
    boundaries = [
        {
            "old": boundary.old.version,
            "new": boundary.new.version,
            "untestable": boundary.untestable,
            "moved": boundary.moved,
            "cause": boundary.cause.kind,
            "suspects": boundary.cause.suspects,
        }
        for boundary in bisection.boundaries
    ]
    changes = [boundary.change for boundary in bisection.boundaries]
    return changes_json(
        changes, package=bisection.package, boundaries=boundaries, releases=releases
    )


def _markdown(bisection: Bisection) -> str:
    """An issue's title and body. It leads with what is still wrong, and folds the rest."""
    standing = bisection.regressions
    subject = markdown.inline(bisection.case.title)
    if standing:
        since = f"{bisection.package} {standing[0].new.version}"
        blocks = [f"# {subject}: the error is less helpful since {since}", _verdict(bisection)]
    else:
        blocks = [f"# {subject}: {plural(len(bisection.boundaries), 'change')} of the error"]
    blocks += ["## Script", markdown.fenced(bisection.case.code.rstrip(), "python")]
    for boundary in standing:
        blocks += _regression(bisection, boundary)
    last = bisection.tested[-1]
    if standing and last.result and last.result.diagnostic != standing[-1].change.after:
        blocks += [f"## In {last.version}", *_message(bisection, last, last.result.diagnostic)]

    rows = [[markdown.inline(cell) for cell in row] for row in _rows(bisection)]
    blocks += ["## Timeline", markdown.table(rows)]
    for boundary in (b for b in bisection.boundaries if b not in standing):
        remarks = " ".join(map(markdown.inline, _remarks(bisection, boundary)))
        details = change_markdown(boundary.change, remarks)
        blocks.append(markdown.folded(_title(bisection, boundary), details))
    blocks.append("\n".join(f"- {markdown.inline(line)}" for line in _coverage(bisection)))
    blocks += ["Found with errdiff:", markdown.fenced(_command(bisection), "sh")]
    return "\n\n".join(blocks)


def _verdict(bisection: Bisection) -> str:
    first, last = bisection.regressions[0], bisection.tested[-1].version
    which = "the newest release" if last == bisection.newest else "the last release tested"
    bad = " or ".join([*first.untestable, first.new.version])
    return (
        f"The script below holds a mistake, and {bisection.package} {first.old.version} helped "
        f"more in finding it. The first bad release is **{bad}**, and {last}, {which}, "
        "hasn't made up for it."
    )


def _regression(bisection: Bisection, boundary: Boundary) -> Iterator[str]:
    change = boundary.change
    yield f"## {_title(bisection, boundary)}"
    yield "\n".join(f"- {markdown.inline(reason)}" for reason in reasons_of(change))
    yield from _message(bisection, boundary.old, change.before)
    yield from _message(bisection, boundary.new, change.after)
    yield " ".join(map(markdown.inline, _remarks(bisection, boundary)))


def _message(bisection: Bisection, release: ReleaseResult, diagnostic: Diagnostic) -> Iterator[str]:
    python = f", on Python {release.packages['python']}" if "python" in release.packages else ""
    yield f"With {bisection.package} {release.version}{python}:"
    yield markdown.fenced(excerpt(describe(diagnostic)))


def _title(bisection: Bisection, boundary: Boundary) -> str:
    change = boundary.change
    return f"{bisection.package} {change.old} to {change.new}: {change.grade}"


def _remarks(bisection: Bisection, boundary: Boundary) -> Iterator[str]:
    package, cause = bisection.package, boundary.cause
    if boundary.untestable:
        between = ", ".join(boundary.untestable)
        yield f"The change may have come with an untestable release in between: {between}."
    if not boundary.moved:
        yield f"Only {package} differs between the two."
    elif cause.kind == "package":
        yield f"The cause is {package}: the change stays when all else is held still."
    elif cause.kind == "others":
        suspects = [moved for moved in boundary.moved if moved.package in cause.suspects]
        among = "" if len(suspects) == 1 else "among "
        yield f"The cause is not {package} alone, but {among}{_listed(suspects)}."
    else:
        moved = _listed(list(boundary.moved))
        yield f"The cause couldn't be told apart from what else moved: {moved}."


def _listed(moved: list[Moved]) -> str:
    words = [f"{m.package} ({m.old or 'absent'} to {m.new or 'absent'})" for m in moved]
    more = f" and {len(words) - _MOVED_LISTED} more" if len(words) > _MOVED_LISTED else ""
    return ", ".join(words[:_MOVED_LISTED]) + more


def _rows(bisection: Bisection) -> Iterator[list[str]]:
    yield [bisection.package, "Released", "Change", "Outcome"]
    grades = {boundary.new.version: boundary.change.grade for boundary in bisection.boundaries}
    for diagnostic, group in groupby(bisection.tested, lambda s: s.result and s.result.diagnostic):
        assert diagnostic
        releases = list(group)
        summary = " ".join(describe(diagnostic).split())
        if len(summary) > _SUMMARY_WIDTH:
            summary = summary[: _SUMMARY_WIDTH - 3] + "..."
        first = releases[0]
        yield [
            _stretch(releases),
            str(first.released or ""),
            grades.get(first.version, ""),
            summary,
        ]


def _coverage(bisection: Bisection) -> Iterator[str]:
    releases = [release for release in bisection.releases if release.state != "yanked"]
    yield f"Tested {len(bisection.tested)} of {len(releases)}: {_versions(bisection.tested)}."
    for reason, group in groupby((each for each in releases if each.reason), _reason):
        yield f"Untestable: {_versions(list(group))}, since {reason.rstrip('.')}."
    groups = groupby(releases, lambda release: release.state)
    if gaps := [_stretch(list(group)) for state, group in groups if state == "not run"]:
        yield f"Not run: {', '.join(gaps)}. A change that came and went there would be missed."
    if yanked := [release for release in bisection.releases if release.state == "yanked"]:
        yield f"Yanked, and so skipped: {_versions(yanked)}."
    if not all(release.released for release in bisection.tested):
        yield "Releases without a date in the index ran with today's dependencies."


def _versions(releases: list[ReleaseResult]) -> str:
    return ", ".join(release.version for release in releases)


def _stretch(releases: list[ReleaseResult]) -> str:
    return " to ".join(dict.fromkeys([releases[0].version, releases[-1].version]))


def _command(bisection: Bisection) -> str:
    words = ["errdiff", "bisect", bisection.case.id, bisection.package]
    words += ["--from", bisection.releases[0].version, "--to", bisection.releases[-1].version]
    words += [word for extra in bisection.extras for word in ("--with", extra)]
    if (
        all(release.state != "not run" for release in bisection.releases)
        and len(bisection.releases) > 2
    ):
        words.append("--exhaustive")
    return shlex.join([*words, "--format", "markdown"])
