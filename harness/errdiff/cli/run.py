"""Replay cases, and check them against their signatures and snapshots."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from errdiff.cli.arguments import add_cases, add_extras, add_workers
from errdiff.cli.lone import add_lone_options, cases_from
from errdiff.corpus.case import Case
from errdiff.envs import catalog
from errdiff.envs.install.installable import installable
from errdiff.execution.job import Job, applies
from errdiff.execution.options import add_run_options, environments_from, settings_from
from errdiff.execution.recorder import Recorder
from errdiff.execution.settings import Settings
from errdiff.messages.reaching import no_test_ran
from errdiff.render.junit import run_junit
from errdiff.render.run import run_text
from errdiff.support import locks
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.support.files import write_text
from errdiff.workflows.fitting import Fitter, laid_over
from errdiff.workflows.run import planned, run_jobs
from errdiff.workflows.selection import selected


def configure(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)
    add_run_options(parser.add_argument)
    add_lone_options(parser)
    add_extras(parser, "install this too; no snapshot binds the result; repeatable")
    add_workers(parser)
    parser.add_argument("-k", metavar="EXPR", help="select by name, as pytest does")
    parser.add_argument("-m", metavar="EXPR", help="select by marker: founding, network, gpu")
    parser.add_argument("--junitxml", metavar="FILE", help="write a JUnit XML report to FILE")


def main(arguments: argparse.Namespace) -> int:
    cases, settings = cases_from(arguments), settings_from(vars(arguments))
    jobs = selected(_planned(cases, arguments, settings), arguments.k or "", arguments.m or "")

    out = Path(arguments.out) if arguments.out else None
    recorder = Recorder(settings, out)
    run, troubles = recorder.run, recorder.troubles
    try:
        with locks.claimed(out):
            run_jobs(jobs, settings, recorder)
    finally:
        if arguments.junitxml and run.results:
            write_text(Path(arguments.junitxml), run_junit(run, troubles, settings))

    names = [*catalog.folders(moving=True), *(job.environment.name for job in jobs)]
    print(run_text(run, troubles, list(dict.fromkeys(names)), settings))
    if all(result.verdict == "skipped" for result in run.results):
        raise UsageError(
            "Nothing was run, since every case needs a GPU that it didn't get",
            "add `--gpu`, with a release that can use one",
        )
    if settings.keep:
        print(f"The scratch folders are under {settings.keep}.")
    if not run.exit_code and (idle := next(filter(no_test_ran, run.results), None)):
        raise UnavailableError(f"No test of {idle.case} ran in {idle.env}", "see why above")
    return run.exit_code


def _planned(cases: Sequence[Case], arguments: argparse.Namespace, settings: Settings) -> list[Job]:
    bases, extras = environments_from(vars(arguments)), list(map(installable, arguments.extras))
    added = [word for extra in arguments.extras for word in ("--with", extra)]
    cases = [replace(case, options=(*case.options, *added)) for case in cases]
    if arguments.env or arguments.python:
        return planned(cases, laid_over(bases, extras))
    fitter = Fitter(bases, extras, settings)
    jobs = [Job(c, home, ("broken",)) for c in cases if c.is_lone for home in fitter.homes(c)]
    if whole := [case for case in cases if not case.is_lone]:
        used = [base for base in bases if any(applies(case, base) for case in whole)]
        jobs += planned(whole, laid_over(used, extras) if extras and used else bases)
    return jobs
