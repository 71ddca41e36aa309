"""Arguments that several commands take."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from errdiff.support.errors import UsageError

if TYPE_CHECKING:  # slow to load, and `lint` has no cases
    from errdiff.corpus.case import Case


def add_cases(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="CASE",
        help="an id, a path, a folder of cases or a .py file (default: the whole corpus)",
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j",
        dest="workers",
        type=positive,
        metavar="N",
        help="run N scripts at a time (default: one for each core, up to 8)",
    )


def add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache",
        dest="cached",
        action="store_false",
        help="run every script, and neither read nor write the cache of results",
    )


def add_extras(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--with", dest="extras", action="append", default=[], metavar="REQUIREMENT", help=meaning
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")


def require_environment_for(cases: Sequence["Case"], arguments: argparse.Namespace) -> None:
    for case in cases:
        if case.is_lone and not (case.requires or arguments.env or arguments.python):
            raise UsageError(
                f"{case.path} imports none of the corpus's libraries, so no environment suggests "
                "itself",
                "choose one with `--env` or `--python`",
            )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is no count; give a number from 1 up")
    return int(text)
