"""Run a library's cases on its own releases, and add what is new to its history."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from errdiff.cli.arguments import add_cache, add_cases, add_workers
from errdiff.corpus import history as stored
from errdiff.corpus.discovery import find_cases, history_folder
from errdiff.envs.releases.commits import refuse_other_folder
from errdiff.execution.options import add_run_options, settings_from
from errdiff.libraries.names import main_name
from errdiff.render.bisection import announcer
from errdiff.render.history import summary
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.workflows.bisect.tester import testing
from errdiff.workflows.history.blame import blame
from errdiff.workflows.history.extend import begun, cases_for, extend, line_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", metavar="PACKAGE", help="its name in the package index")
    add_cases(parser)
    parser.add_argument("--from", dest="first", metavar="V", help="default: two years back")
    parser.add_argument("--to", dest="last", metavar="V", help="default: the newest release")
    parser.add_argument(
        "--exhaustive", action="store_true", help="run every release, now and from now on"
    )
    parser.add_argument(
        "--checkout", type=Path, metavar="PATH", help="find each regression's commit in this clone"
    )
    add_run_options(parser.add_argument, "runner", "cold")
    add_workers(parser)
    add_cache(parser)


def main(arguments: argparse.Namespace) -> int:
    package, settings = main_name(arguments.package), settings_from(vars(arguments))
    cases = cases_for(package, find_cases(arguments.cases))
    if not cases:
        raise UsageError(f"No case is about {package}", "`errdiff list` shows the cases")
    checkout = arguments.checkout and arguments.checkout.expanduser().absolute()
    if checkout:
        refuse_other_folder(checkout)
    path = stored.path_in(Path(stored.FOLDER), package)
    with locks.claimed(path):
        earlier = stored.path_in(history_folder(), package)
        history = stored.read(earlier) if earlier.exists() else begun(package, arguments.first)
        if history.header.package != package:
            raise UsageError(f"{earlier} is the history of {history.header.package}", "rename it")
        if arguments.exhaustive:
            history.header = replace(history.header, exhaustive=True)
        line, listener = line_of(history, arguments.first, arguments.last), announcer()
        with testing(settings) as tester:
            courses = extend(history, line, cases, tester, listener, arguments.first)
        stored.write(path, history)
        if checkout:
            try:
                blame(history, line, courses, checkout, settings, listener, arguments.first)
            finally:  # an outage or Ctrl-C loses no commit that was found
                stored.write(path, history)
    print(f"{summary(package, courses)}\nWrote {path}.")
    return 0
