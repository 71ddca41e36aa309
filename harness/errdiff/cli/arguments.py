"""Arguments that several commands take."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # slow to load, and `lint` needs none
    from errdiff.envs.environment import Interpreter, Locked


def add_cases(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="CASE",
        help="an id, a path, a folder of cases or a lone script (default: the whole corpus)",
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


def add_base(parser: argparse.ArgumentParser, what: str) -> None:
    base = parser.add_mutually_exclusive_group()
    base.add_argument(
        "--env",
        metavar="NAME",
        help=f"lay {what} over this environment (default: the newest in which both ends resolve)",
    )
    base.add_argument(
        "--python", metavar="PATH", help=f"lay {what} over this interpreter, which stays as it is"
    )


def base_from(arguments: argparse.Namespace) -> "Locked | Interpreter | None":
    from errdiff.envs import catalog
    from errdiff.envs.interpreter import from_interpreter

    if arguments.python:
        return from_interpreter(arguments.python)
    return catalog.choose([arguments.env])[0] if arguments.env else None


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is no count; give a number from 1 up")
    return int(text)
