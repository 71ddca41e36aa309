"""Run a failing script wherever it fits, and draft a case with signatures to review."""

import argparse
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from packaging.requirements import Requirement

from errdiff.cli.arguments import add_extras, add_workers
from errdiff.cli.lone import add_lone_options, given_from, mention_remarks
from errdiff.corpus.case import OWN_FILES, Case
from errdiff.corpus.lone import as_draft, load_lone, refuse_syntax_error
from errdiff.corpus.manifest import CASE_FILE
from errdiff.envs import catalog
from errdiff.envs.environment import Environment, Interpreter, Locked, foundation
from errdiff.envs.install.installable import installable
from errdiff.execution.options import add_run_options, environments_from, settings_from
from errdiff.execution.settings import Settings
from errdiff.model.result import Role
from errdiff.render.findings import worded
from errdiff.render.text import printable
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.support.files import replace_bytes
from errdiff.workflows.authoring import draft, homes
from errdiff.workflows.authoring.requiring import with_requirements
from errdiff.workflows.authoring.sighting import sightings_of
from errdiff.workflows.fitting import Fitter


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "script",
        type=Path,
        metavar="SCRIPT",
        help="the script, notebook, console session or test file with the mistake",
    )
    parser.add_argument("id", metavar="LIBRARY/NAME", help="the folder to make, below ./cases")
    parser.add_argument("--fixed", type=Path, metavar="SCRIPT", help="default: a copy, to mend")
    parser.add_argument("--title", default=f"{draft.TO_DO}: the mistake, in a few words")
    parser.add_argument("--source", default="", metavar="URL", help="a report that shows it")
    parser.add_argument("--env", action="append", metavar="NAME", help="try only this environment")
    add_lone_options(parser)
    add_extras(parser, "a package that it needs; a new environment is locked for it; repeatable")
    add_run_options(parser.add_argument, "python", "runner", "cold")
    add_workers(parser)


def main(arguments: argparse.Namespace) -> int:
    folder = Path("cases", arguments.id.removeprefix("cases/"))
    _refuse_if_taken(folder)
    case, settings = _case_from(arguments), settings_from(vars(arguments))
    extras = list(map(installable, arguments.extras))
    environments = _environments(case, extras, arguments, settings)
    unsaved = [each for each in environments if isinstance(each, Locked) and homes.is_unsaved(each)]
    for environment in unsaved:
        homes.refuse_if_taken(environment)
    sightings = sightings_of(case, environments, settings)
    unfit = [f"{each.result.env}: {worded(each.objection)}" for each in sightings if each.objection]
    if len(unfit) == len(sightings):
        lacks_a_module = "No module named" in unfit[-1]
        cure = "add its package with `--with`" if lacks_a_module else "mend the script first"
        raise UsageError(f"No environment fits ({unfit[-1]})", cure)

    fit = [e for e, sighting in zip(environments, sightings, strict=True) if not sighting.objection]
    case = with_requirements(case, fit, extras, settings)
    files = draft.files(case, sightings, arguments.title, arguments.source)
    with locks.in_turn(folder):
        _refuse_if_taken(folder)  # it may have been made while the script ran
        for environment in unsaved:
            homes.save(environment)
        for name, data in files.items():
            replace_bytes(folder / name, data)
    for reason in unfit:
        print(printable(f"Left out {reason}"))
    for environment in unsaved:
        print(f"Locked {os.path.relpath(catalog.own_folder() / environment.name)} for it.")
    print(printable(f"Drafted {folder}. Its {CASE_FILE}:\n\n{files[CASE_FILE].decode()}"))
    mending = "" if arguments.fixed else " and mend fixed.py"
    print(f"Review it{mending}, then run {_next_commands(folder, fit)}.")
    return 0


def _next_commands(folder: Path, fit: Sequence[Environment]) -> str:
    """Only a locked environment has snapshots."""
    name, base = shlex.quote(str(folder)), foundation(fit[-1])
    if isinstance(base, Interpreter) and not any(isinstance(each, Locked) for each in fit):
        return f"`pytest {name} {shlex.quote(f'--errdiff-python={base.name}')}`"
    return f"`errdiff bless {name}` and `errdiff check {name}`"


def _refuse_if_taken(folder: Path) -> None:
    if folder.exists():
        raise UsageError(f"{folder} exists already", "choose another name")


def _case_from(arguments: argparse.Namespace) -> Case:
    paths: dict[Role, Path | None] = {"broken": arguments.script, "fixed": arguments.fixed}
    lones = {role: load_lone(path, given_from(arguments)) for role, path in paths.items() if path}
    mention_remarks([lones["broken"]])
    for lone in lones.values():
        refuse_syntax_error(lone)
    for name in (name for lone in lones.values() for name in lone.other_files()):
        if name in OWN_FILES:
            raise UsageError(
                f"The script needs {name}, and a case has its own file of that name", "rename it"
            )
    return as_draft(lones)


def _environments(
    case: Case, extras: Sequence[Requirement], arguments: argparse.Namespace, settings: Settings
) -> list[Environment]:
    if (local := next((each for each in extras if each.url), None)) and not arguments.python:
        raise UsageError(
            f"A lock holds only releases from an index, and `--with` names a file or a checkout of "
            f"{local.name}",
            f"write `--with {local.name}`, or name an interpreter that has it with `--python`",
        )
    bases = environments_from(vars(arguments))
    if arguments.env or arguments.python:
        return homes.locked_with(bases, extras)
    return Fitter(bases, extras, settings, homes.locked_with).homes(case)
