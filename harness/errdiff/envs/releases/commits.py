"""The commits that lead from one revision of a checkout to another."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from glob import escape
from pathlib import Path

from packaging.version import InvalidVersion, Version

from errdiff.envs.install.revision import commit_of
from errdiff.support import git
from errdiff.support.errors import UsageError

_FIELDS = "--no-commit-header", "--format=%H%x00%P%x00%cs%x00%s"


@dataclass(frozen=True)
class Commit:
    hash: str
    parents: tuple[str, ...]
    date: date
    subject: str


def line_between(checkout: Path, old: str, new: str) -> list[Commit]:
    """Oldest first, both ends included, along first parents.

    A release is often tagged on a branch of its own. The commit from which the newer revision's
    line sets out then comes second.
    """
    first, last = commit_of(checkout, old), commit_of(checkout, new)
    own = _listed(checkout, "--first-parent", "--reverse", f"{first}..{last}")
    if not own:
        raise UsageError(
            f"The range is empty, since `{new}` has no commit that `{old}` lacks",
            "give `--from` an older revision than `--to`",
        )
    if not own[0].parents:
        raise UsageError(
            f"{checkout} has no history that leads from `{old}` to `{new}`",
            "fetch all of it (`git fetch --unshallow`, or `fetch-depth: 0` in GitHub Actions)",
        )
    start = dict.fromkeys([first, own[0].parents[0]])
    return [*_listed(checkout, "--no-walk=unsorted", *start), *own]


def tag_of(checkout: Path, version: str) -> str | None:
    """As in `v3.13.0` or `rel-2.31.0`. The shortest wins: `jax-v0.4.30`, not `jaxlib-v0.4.30`."""
    for tag in sorted(git.text(checkout, "tag", "--list").split("\n"), key=len):
        with contextlib.suppress(InvalidVersion):
            if Version(re.sub(r"^\D*", "", tag)) == Version(version):
                return tag
    return None


def last_before(checkout: Path, moment: datetime | None) -> str | None:
    """The newest commit of HEAD's line that was there by then."""
    until = [f"--until={moment.isoformat()}"] if moment else []
    found = _listed(checkout, "--first-parent", "-1", *until, "HEAD", "--")
    return found[0].hash if found else None


def refuse_other_folder(checkout: Path) -> None:
    asked = git.run(checkout, "rev-parse", "--verify", "HEAD")
    if asked.returncode:
        raise UsageError(
            f"{checkout} is no git checkout ({git.complaint(asked)})", "name a clone of the library"
        )


def touching(
    checkout: Path, line: Sequence[Commit], files: Iterable[str], text: str | None = None
) -> set[int]:
    """The positions of the commits that change any of `files`, which are named as installed.

    With `text`, a regular expression, only those that add or remove a line that has it.
    """
    patterns = [f":(glob)**/{escape(file)}" for file in files]
    span = f"{line[0].hash}..{line[-1].hash}"
    command = ["log", "--first-parent", "--no-follow", "--no-textconv", "--no-patch", "--format=%H"]
    command += [f"-G{text}"] if text else []
    hashes = set(git.text(checkout, *command, span, "--", *patterns).split() if patterns else ())
    return {position for position, commit in enumerate(line) if commit.hash in hashes}


def _listed(checkout: Path, *arguments: str) -> list[Commit]:
    listing = git.data(checkout, "rev-list", *_FIELDS, *arguments).decode(errors="replace")
    rows = (row.split("\0") for row in listing.split("\n") if row)
    return [
        Commit(hash_, tuple(parents.split()), date.fromisoformat(day), subject)
        for hash_, parents, day, subject in rows
    ]
