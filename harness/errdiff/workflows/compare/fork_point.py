"""A branch is compared with the commit at which it left the old side, not with what came since."""

from pathlib import Path

from errdiff.envs.install.installable import checkout_named, without_extras
from errdiff.envs.install.revision import commit_of, resolved, revision_named
from errdiff.model.finding import Finding, finding
from errdiff.support import git

_BRANCHES = ("refs/heads/", "refs/remotes/")


def at_fork_point(old: str, new: str) -> tuple[str, Finding | None]:
    """What to install as the old side, and a note on that. A tag or a hash stays what it is."""
    place, extras = without_extras(old)
    named, home = revision_named(place), checkout_named(new)
    if named is None or home is None:
        return old, None
    checkout, branch = named
    tip = commit_of(checkout, branch)
    is_tag = resolved(checkout, f"refs/tags/{branch}")
    full_name = _asked(checkout, "rev-parse", "--symbolic-full-name", branch)
    if is_tag or not full_name.startswith(_BRANCHES):
        return old, None

    revision = revision_named(without_extras(new)[0])
    # While a merge is under way, the working tree holds the work of both parents.
    names = [revision[1]] if revision else ["HEAD", "MERGE_HEAD"]
    heads = [commit for name in names if (commit := resolved(home, name))]
    fork = _asked(checkout, "merge-base", tip, *heads) if heads else ""
    if not fork:
        return old, finding("no-fork-point", side=old, commit=tip[:12])
    if revision and fork in heads:  # an earlier commit of that very branch, named on purpose
        return old, None
    return f"{checkout}@{fork}{extras}", finding("fork-point", side=old, commit=fork[:12])


def _asked(checkout: Path, *arguments: str) -> str:
    finished = git.run(checkout, *arguments)
    return "" if finished.returncode else finished.stdout.decode(errors="replace").strip()
