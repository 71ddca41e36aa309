"""Accept today's messages as the snapshots. A result whose signature fails is refused."""

import argparse
from pathlib import Path

from errdiff.cli.arguments import add_cases, add_workers
from errdiff.corpus.discovery import find_cases
from errdiff.envs import catalog
from errdiff.execution.options import add_run_options, environments_from, settings_from
from errdiff.execution.recorder import Recorder
from errdiff.messages.prose import describe
from errdiff.model import results_file
from errdiff.model.result import Result
from errdiff.render.findings import worded
from errdiff.render.text import excerpt, line_diff, printable
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.workflows.authoring.bless import Blessing, bless
from errdiff.workflows.run import planned, run_jobs


def configure(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)
    parser.add_argument("--results", metavar="FILE", help="take them from FILE, and run nothing")
    parser.add_argument("--env", action="append", metavar="NAME", help="only this environment")
    add_run_options(parser.add_argument, "runner", "gpu")
    add_workers(parser)


def main(arguments: argparse.Namespace) -> int:
    cases = find_cases(arguments.cases)
    if lone := next((case for case in cases if case.is_lone), None):
        raise UsageError(f"{lone.path} has no signature to bless", "make it a case: `errdiff new`")
    environments = environments_from(vars(arguments))
    if arguments.results:
        run = results_file.read(Path(arguments.results))
        chosen = {environment.name for environment in environments}
        run.results = [result for result in run.results if result.env in chosen]
    else:
        settings = settings_from(vars(arguments) | {"cold": True})
        recorder = Recorder(settings, keep_raw=True)
        run = recorder.run
        try:
            run_jobs(planned(cases, environments, ["broken"]), settings, recorder)
        except KeyboardInterrupt:
            _show(bless(run, cases, catalog.choose(gpu=settings.gpu)))
            raise

    blessing = bless(run, cases, catalog.choose(gpu=run.header.gpu))
    if not (blessing.accepted or blessing.refused or blessing.unchanged):
        raise UsageError(
            "There is no result of these cases in a locked environment, so nothing to bless",
            "name the cases that were run",
        )
    _show(blessing)
    return min((_exit_code(result) for result, _ in blessing.refused), default=0)


def _show(blessing: Blessing) -> None:
    for result, old in blessing.accepted:
        difference = line_diff(describe(old) if old else "", describe(result), ("old", "new"))
        print(printable(f"blessed: {result.case} in {result.env}"))
        print(excerpt(difference, "  "), end="\n\n")
    for result, why in blessing.refused:
        print(printable(f"refused: {result.case} in {result.env}: {worded(why)}"))
    print(
        f"{len(blessing.accepted)} blessed, {blessing.unchanged} unchanged, "
        f"{len(blessing.refused)} refused"
    )


def _exit_code(result: Result) -> int:
    if result.verdict != "error":
        return 1
    return UsageError.exit_code if result.bad_input else UnavailableError.exit_code
