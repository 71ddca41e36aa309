"""Replay cases, and check them against their signatures and snapshots."""

import argparse
from pathlib import Path

from errdiff.cli.arguments import add_cases, add_workers, require_environment_for
from errdiff.corpus.discovery import find_cases
from errdiff.execution.options import add_run_options, environments_from, settings_from
from errdiff.execution.recorder import Recorder
from errdiff.render.junit import run_junit
from errdiff.render.run import run_text
from errdiff.support import locks
from errdiff.support.errors import UsageError
from errdiff.support.files import write_text
from errdiff.workflows.fitting import with_all_their_imports
from errdiff.workflows.run import planned, run_jobs
from errdiff.workflows.selection import selected


def configure(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)
    add_run_options(parser.add_argument)
    add_workers(parser)
    parser.add_argument("-k", metavar="EXPR", help="select by name, as pytest does")
    parser.add_argument("-m", metavar="EXPR", help="select by marker: founding, network, gpu")
    parser.add_argument("--junitxml", metavar="FILE", help="write a JUnit XML report to FILE")


def main(arguments: argparse.Namespace) -> int:
    cases = find_cases(arguments.cases)
    environments, settings = environments_from(vars(arguments)), settings_from(vars(arguments))
    require_environment_for(cases, arguments)
    jobs = selected(planned(cases, environments), arguments.k or "", arguments.m or "")
    if not (arguments.env or arguments.python):
        jobs = with_all_their_imports(jobs, settings)

    out = Path(arguments.out) if arguments.out else None
    recorder = Recorder(settings, out)
    run, troubles = recorder.run, recorder.troubles
    try:
        with locks.claimed(out):
            run_jobs(jobs, settings, recorder)
    finally:
        if arguments.junitxml and run.results:
            write_text(Path(arguments.junitxml), run_junit(run, troubles, settings))

    print(run_text(run, troubles, [environment.name for environment in environments], settings))
    if all(result.verdict == "skipped" for result in run.results):
        raise UsageError(
            "Nothing was run, since every case needs a GPU that it didn't get",
            "add `--gpu`, with a release that can use one",
        )
    if settings.keep:
        print(f"The scratch folders are under {settings.keep}.")
    return run.exit_code
