"""What the user named as a side: an environment, an interpreter, or something to install."""

import os
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import Requirement

from errdiff.envs import catalog
from errdiff.envs.environment import Interpreter, Locked
from errdiff.envs.install.installable import checkout_named, installable, local_path
from errdiff.envs.install.installer import without_credentials
from errdiff.envs.install.revision import revision_named
from errdiff.envs.interpreter import from_interpreter
from errdiff.model.finding import Finding
from errdiff.support.errors import UsageError
from errdiff.support.files import did_you_mean
from errdiff.workflows.compare.fork_point import at_fork_point

_PYTHON = re.compile(r"(?:python|pypy)[\d.]*t?")
_LIKE_AN_ENVIRONMENT = re.compile(r"[A-Za-z][\w-]*-\d+(?:\.\d+)*")


@dataclass(frozen=True)
class Side:
    label: str
    content: Locked | Interpreter | Requirement
    checkout: Path | None = None  # the user's own folder; `content` names a copy

    @property
    def folder(self) -> Path | None:
        """That copy, if it is a checkout."""
        address = self.content.url if isinstance(self.content, Requirement) else None
        return local_path(address) if address and self.checkout else None


def sides_named(old: str, new: str) -> tuple[tuple[Side, Side], Finding | None]:
    to_install, note = at_fork_point(old, new)
    before = side_named(to_install)
    before = before if to_install == old else replace(before, label=old)
    return (before, side_named(new)), note


def side_named(text: str) -> Side:
    known = catalog.folders(moving=True)
    if text in known:
        return Side(text, catalog.load(known[text]))
    if _is_interpreter(text) and not revision_named(text):
        return Side(text, from_interpreter(text))
    if not text.strip():
        raise UsageError("A side is empty", "write it like `tf-2.22`, `keras==3.12.0` or `./keras`")
    if _LIKE_AN_ENVIRONMENT.fullmatch(text):
        if os.path.isdir(text):  # an unpacked source release
            return Side(text, installable(f"./{text}"), Path(text).absolute())
        if guess := did_you_mean(text, known):
            raise UsageError(
                f"There is no environment `{text}`{guess}",
                "`errdiff env list` shows them, and a release is written like `keras==3.12.0`",
            )
    return Side(without_credentials(text), installable(text), checkout_named(text))


def _is_interpreter(text: str) -> bool:
    path = os.path.expanduser(text)
    if os.path.isdir(path):
        is_prefix = os.path.isfile(f"{path}/pyvenv.cfg") or os.path.isdir(f"{path}/conda-meta")
        return is_prefix and not os.path.isfile(f"{path}/pyproject.toml")
    return bool(_PYTHON.fullmatch(os.path.basename(path))) or (
        os.sep in path and bool(shutil.which(path)) and not path.endswith((".whl", ".gz", ".zip"))
    )
