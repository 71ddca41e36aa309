"""Find the cause and the fix for a traceback. Finding none is an answer too, so it exits with 0."""

import argparse
import sys
from pathlib import Path

from errdiff.cli.arguments import add_format
from errdiff.corpus import snapshots
from errdiff.corpus.discovery import find_cases
from errdiff.messages.lookup.index import build_index
from errdiff.messages.lookup.match import search
from errdiff.render import matches
from errdiff.support import progress
from errdiff.support.errors import UsageError
from errdiff.support.files import decode, read_bytes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="a traceback, a log or one line of a message (default: standard input)",
    )
    add_format(parser)


def main(arguments: argparse.Namespace) -> int:
    text = _read(arguments.file)
    cases = {case.id: case for case in find_cases()}
    index = build_index((case, snapshots.read(case.path)) for case in cases.values())
    found = [(cases[entry.case], entry) for entry in search(index, text)]
    print(matches.FORMATS[arguments.format](found))
    return 0


def _read(name: str) -> str:
    if name != "-":
        data = read_bytes(Path(name))
    else:
        if sys.stdin and sys.stdin.isatty():
            progress.say("Paste the traceback, then press Ctrl-D on a line of its own.")
        data = sys.stdin.buffer.read() if sys.stdin else b""
    # Without its BOM, UTF-16 reads as UTF-8 with a NUL after each letter.
    text = decode(data, errors="replace").replace("\0", "")
    if not text.strip():
        raise UsageError(
            f"{'Standard input' if name == '-' else name} is empty",
            "give it the error's text (Python writes that to standard error: `python train.py "
            "2>&1 | errdiff lookup`)",
        )
    return text
