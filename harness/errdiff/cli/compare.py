"""Grade what changes between two releases, checkouts or environments."""

import argparse
from pathlib import Path

from errdiff.cli.arguments import add_cache, add_cases, add_extras, add_format, add_workers
from errdiff.corpus.discovery import find_cases
from errdiff.envs import catalog
from errdiff.envs.environment import Interpreter, Locked
from errdiff.envs.install.installable import installable
from errdiff.envs.interpreter import from_interpreter
from errdiff.execution.job import applies
from errdiff.execution.options import add_run_options, settings_from
from errdiff.execution.suite.runner import refuse_containers
from errdiff.messages.comparison import Comparison
from errdiff.render.comparison import render_comparison
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.bases import environments_for
from errdiff.workflows.compare.sides import side_named
from errdiff.workflows.compare.suite import compare_tests
from errdiff.workflows.compare.with_tests import add_tests
from errdiff.workflows.compare.workflow import compare


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old",
        metavar="OLD",
        help="an environment, an interpreter, or anything that pip installs: "
        "keras==3.12.0, a wheel, a git URL, a checkout",
    )
    parser.add_argument("new", metavar="NEW", help="likewise")
    add_cases(parser)
    parser.add_argument(
        "--tests",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="also run the library's own tests that expect an error or a warning; repeatable",
    )
    base = parser.add_mutually_exclusive_group()
    base.add_argument(
        "--env",
        metavar="NAME",
        help="lay packages over this environment (default: the newest in which both resolve)",
    )
    base.add_argument(
        "--python", metavar="PATH", help="lay packages over this interpreter, which stays as it is"
    )
    add_extras(parser, "install this on both sides too; repeatable")
    add_format(parser)
    add_run_options(parser.add_argument, "runner", "cold")
    add_workers(parser)
    add_cache(parser)


def main(arguments: argparse.Namespace) -> int:
    settings = settings_from(vars(arguments))
    if arguments.tests:
        refuse_containers(settings)
    cases = find_cases(arguments.cases)
    sides = side_named(arguments.old), side_named(arguments.new)
    extras = [installable(extra) for extra in arguments.extras]
    found = environments_for(sides, cases, _base(arguments), extras)
    old, new = found.old, found.new
    suite = compare_tests(old, new, arguments.tests, settings) if arguments.tests else None
    if (
        suite
        and not arguments.cases
        and not any(applies(c, old) and applies(c, new) for c in cases)
    ):
        comparison = Comparison(old.name, new.name)  # a library that the corpus doesn't know
    else:
        comparison = compare(old, new, cases, settings)
    if suite:
        add_tests(comparison, suite)
    if found.note:
        comparison.notes.insert(0, found.note)
    print(render_comparison(comparison, arguments.format))
    if comparison.exit_code == UsageError.exit_code:
        raise UsageError("Every script was skipped", "choose cases that need no GPU")
    return comparison.exit_code


def _base(arguments: argparse.Namespace) -> Locked | Interpreter | None:
    if arguments.python:
        return from_interpreter(arguments.python)
    return catalog.choose([arguments.env])[0] if arguments.env else None
