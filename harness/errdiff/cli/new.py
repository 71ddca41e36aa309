"""Run a failing script wherever it fits, and draft a case with signatures to review."""

import argparse
from pathlib import Path

from errdiff.cli.arguments import add_workers, require_environment_for
from errdiff.corpus.case import Case, case_in_memory
from errdiff.corpus.manifest import CASE_FILE
from errdiff.corpus.script import Script, load_script
from errdiff.execution.options import add_run_options, environments_from, settings_from
from errdiff.model.result import Role
from errdiff.render.findings import worded
from errdiff.render.text import printable
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.support.files import replace_text
from errdiff.workflows.authoring import draft
from errdiff.workflows.authoring.sighting import sightings_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", type=Path, metavar="SCRIPT", help="the script with the mistake")
    parser.add_argument("id", metavar="LIBRARY/NAME", help="the folder to make, below ./cases")
    parser.add_argument("--fixed", type=Path, metavar="SCRIPT", help="default: a copy, to mend")
    parser.add_argument("--title", default=f"{draft.TO_DO}: the mistake, in a few words")
    parser.add_argument("--source", default="", metavar="URL", help="a report that shows it")
    parser.add_argument("--env", action="append", metavar="NAME", help="try only this environment")
    add_run_options(parser.add_argument, "python", "runner", "cold")
    add_workers(parser)


def main(arguments: argparse.Namespace) -> int:
    folder = Path("cases", arguments.id.removeprefix("cases/"))
    _refuse_if_taken(folder)
    case = _case_from(arguments)
    options = vars(arguments)
    sightings = sightings_of(case, environments_from(options), settings_from(options))
    unfit = [f"{each.result.env}: {worded(each.objection)}" for each in sightings if each.objection]
    if len(unfit) == len(sightings):
        raise UsageError(f"No environment fits ({unfit[-1]})", "mend the script first")

    files = draft.files(case, sightings, arguments.title, arguments.source)
    with locks.in_turn(folder):
        _refuse_if_taken(folder)  # it may have been made while the script ran
        for name, text in files.items():
            replace_text(folder / name, text)
    for reason in unfit:
        print(printable(f"Left out {reason}"))
    print(printable(f"Drafted {folder}. Its {CASE_FILE}:\n\n{files[CASE_FILE]}"))
    print(f"Review it, then run `errdiff bless {folder}` and `errdiff check {folder}`.")
    return 0


def _refuse_if_taken(folder: Path) -> None:
    if folder.exists():
        raise UsageError(f"{folder} exists already", "choose another name")


def _case_from(arguments: argparse.Namespace) -> Case:
    """Its scripts have the names that they will have, since messages quote them."""
    given: dict[Role, Path | None] = {"broken": arguments.script, "fixed": arguments.fixed}
    scripts = {role: Script(f"{role}.py", load_script(p).code) for role, p in given.items() if p}
    case = case_in_memory(arguments.script.name, scripts)
    require_environment_for([case], arguments)
    return case
