"""Whose tests `--tests` names: each side's own, where the sides are checkouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from errdiff.execution.suite.project import Project, no_tests_in, project_in, project_of
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.sides import Side


@dataclass(frozen=True)
class Projects:
    each: list[Project]  # the old side's and the new side's; or one, which serves both
    new_has_tests: bool


def projects_for(sides: tuple[Side, Side], tests: Sequence[Path]) -> Projects:
    named = list(dict.fromkeys(path.resolve() for path in tests))
    checkouts = [side.checkout.resolve() for side in sides if side.checkout]
    holding = [top for top in checkouts if all(path.is_relative_to(top) for path in named)]
    if not holding:
        return Projects([project_of(tests)], new_has_tests=False)
    home = max(holding, key=lambda top: len(top.parts))
    paths = [path.relative_to(home).as_posix() for path in named]
    old, new = (side.folder and project_in(home, side.folder, paths) for side in sides)
    present = {path for project in (old, new) if project for path in project.paths}
    for path, given in zip(paths, dict.fromkeys(tests), strict=False):
        if path not in present and not given.exists():
            raise UsageError(f"The tests `{given}` don't exist", "name a folder or a file of tests")
        if path not in present:
            if present:
                raise no_tests_in(given)
            return Projects([project_of(tests)], new_has_tests=False)  # as between two commits
    if old and old.paths and new:
        return Projects([old, new], new_has_tests=True)
    return Projects([each for each in (old, new) if each and each.paths], new_has_tests=bool(new))
