"""Find the releases of a package at which a case's error changed, and grade each change."""

import argparse

from packaging.utils import canonicalize_name

from errdiff.cli.arguments import add_cache, add_extras, add_format, add_workers
from errdiff.corpus.discovery import find_one_case
from errdiff.execution.options import add_run_options, settings_from
from errdiff.execution.pool import Pool
from errdiff.model.result import Diagnostic
from errdiff.render.bisection import render_bisection, why_nothing_compares
from errdiff.render.findings import worded
from errdiff.support import progress
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.workflows.bisect.bisection import ReleaseResult
from errdiff.workflows.bisect.span import span
from errdiff.workflows.bisect.workflow import Bisector, Listener


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", metavar="CASE", help="an id, a case's folder or a .py file")
    parser.add_argument("package", metavar="PACKAGE", help="its name in the package index")
    parser.add_argument("--from", dest="first", metavar="V", help="default: the oldest release")
    parser.add_argument("--to", dest="last", metavar="V", help="default: the newest release")
    add_extras(
        parser, "install this beside every release; a pinned one is exempt from the release's date"
    )
    parser.add_argument("--exhaustive", action="store_true", help="run every release")
    add_format(parser)
    add_run_options(parser.add_argument, "runner", "cold")
    add_workers(parser)
    add_cache(parser)


def main(arguments: argparse.Namespace) -> int:
    case = find_one_case(arguments.case)
    if case.needs("gpu"):
        raise UsageError(f"{case.id} needs a GPU, and `bisect` runs on the CPU", "choose another")
    releases = span(case, arguments.package, arguments.first, arguments.last)
    package = canonicalize_name(arguments.package)
    with Pool(settings_from(vars(arguments))) as pool:
        bisector = Bisector(case, package, arguments.extras, pool, _announcer(package))
        bisection = bisector.run(releases, exhaustive=arguments.exhaustive)
    if len(bisection.tested) < 2:
        raise UnavailableError(
            why_nothing_compares(bisection), "change the range, the script or `--with`"
        )
    print(render_bisection(bisection, arguments.format))
    return 0


def _announcer(package: str) -> Listener:
    numbers: dict[Diagnostic, int] = {}

    def announce(release: ReleaseResult) -> None:
        if result := release.result:
            number = numbers.setdefault(result.diagnostic, len(numbers) + 1)
            progress.say(
                f"{package}-{release.version}: outcome {number}, {result.type or result.outcome}"
            )
        elif release.reason:
            progress.say(f"{package}-{release.version}: untestable, since {worded(release.reason)}")

    return announce
