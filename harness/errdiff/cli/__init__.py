"""The `errdiff` command. Each subcommand is a module with `configure` and `main`.

Only the chosen one is imported, so that `--help` stays quick.
"""

import argparse
import contextlib
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TextIO, TypeVar

from errdiff import __version__
from errdiff.support.errors import ErrdiffError, unforeseen
from errdiff.support.progress import say

COMMANDS = {
    "run": "replay cases, and check them against their signatures and snapshots",
    "bless": "accept today's messages as the snapshots",
    "diff": "grade what changed between two results files",
    "compare": "grade what changes between two releases, checkouts or environments",
    "bisect": "find the releases or the commits at which errors changed",
    "history": "run a library's cases on its own releases, and keep the results",
    "lint": "find defective messages in a library's source, without running it",
    "lookup": "find the cause and the fix for a traceback",
    "report": "build the reference site",
    "list": "list the cases, and where each applies",
    "new": "draft a case from a failing script",
    "check": "check that the cases are complete and their signatures tight",
    "nightly": "run the locked and the moving environments, and tell what changed since last night",
    "env": "list, build, lock and prune the environments",
}
INTERRUPTED = 130

T = TypeVar("T")


def main(argv: Sequence[str] | None = None) -> int:
    # Not `list(...)`: once that command's module is imported, it has the name here.
    return guarded(_dispatch, sys.argv[1:] if argv is None else [*argv])


def parse(argv: list[str]) -> tuple[ModuleType, argparse.Namespace]:
    """The command's module, and its arguments."""
    name = _top_parser().parse_args(argv[:1]).command
    command = importlib.import_module(f"errdiff.cli.{name}")
    parser = argparse.ArgumentParser(prog=f"errdiff {name}", description=command.__doc__)
    command.configure(parser)
    words = _args_joined(argv[1:])
    if "--" in words and any(word.partition("=")[0] == "--tests" for word in words):
        own = words.index("--")
        parser.set_defaults(pytest_arguments=words[own + 1 :])
        del words[own:]
    return command, parser.parse_intermixed_args(words)


def _dispatch(argv: list[str]) -> int:
    command, arguments = parse(argv)
    status: int = command.main(arguments)
    return status


def _args_joined(words: list[str]) -> list[str]:
    """argparse would take the `--fast` of `--args --fast` for an option of errdiff's.

    And it would take the case that follows a bare `--accept` for its value.
    """
    joined: list[str] = []
    for word in words:
        word = "--accept=" if word == "--accept" else word
        joined.append(f"{joined.pop()}={word}" if joined[-1:] == ["--args"] else word)
    return joined


def guarded(command: Callable[[T], int], arguments: T) -> int:
    """Run a command, and turn whatever stops it into one sentence and an exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # messages outlast a C locale
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a cancelled CI job cleans up too
    try:
        try:
            return command(arguments)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except ErrdiffError as error:
        return _stop(str(error), error.exit_code)
    except KeyboardInterrupt:
        return _stop("interrupted; what had finished is kept.", INTERRUPTED)
    except BrokenPipeError:  # `errdiff list | head`
        _discard(sys.stdout)
        return 128 + 13
    except Exception as error:
        _discard(sys.stdout)
        failure = unforeseen(error)
        return _stop(str(failure), failure.exit_code)


def _stop(sentence: str, status: int) -> int:
    try:
        say(f"errdiff: {sentence}")
    except OSError:
        _discard(sys.stderr)
    return status


def _discard(stream: TextIO | None) -> None:
    """Or Python tries its buffer once more as it ends, and exits with a status of its own."""
    with contextlib.suppress(OSError):
        if stream:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="errdiff",
        description="Replay real mistakes on many releases, and tell how their errors changed.",
        epilog="Exit status: 0 all held, 1 something changed or got worse, 2 bad call or file, "
        "3 something could not be run.",
    )
    parser.add_argument("--version", action="version", version=f"errdiff {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
