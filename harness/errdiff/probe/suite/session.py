"""A session, from copying the tests to the end of pytest."""

import json
import os
import shutil
import signal
import sys
import tempfile

from . import COPY
from .board import SESSION, Board
from .graft import graft


def main(plan_file: str, name: str) -> None:
    """The plan is written by `execution/suite/sessions.py`."""
    with open(plan_file, encoding="utf-8") as file:
        plan = json.load(file)
    board = Board(plan["board"])
    if board.is_finished():
        return
    signal.alarm(plan["loading_seconds"])
    copy = os.path.abspath(COPY)
    shutil.copytree(plan["tests"], copy)
    os.chdir(copy)
    graft(copy, plan["libraries"], plan["spare"])
    sys.path[0] = copy  # as under `python -m pytest`
    sys.path += plan["pytest"]  # last, so that it hides nothing of the side's
    sys.dont_write_bytecode = plan["imports_from_checkout"]
    parents = [os.path.join(copy, library["parent"]) for library in plan["libraries"]]
    roots = [*sys.path, *parents, os.path.dirname(os.path.dirname(__file__))]
    roots += [os.path.dirname(place) for each in plan["libraries"] for place in each["places"]]
    board.add(SESSION, name, sorted({*roots, *map(os.path.realpath, roots)}))

    import pytest

    from .configuration import OPTIONS, Lenience
    from .plugin import Plugin

    base = "--basetemp=" + os.path.join(tempfile.gettempdir(), "pytest")
    arguments = [*plan["paths"], "--rootdir", copy, "--confcutdir", copy, base, *OPTIONS]
    plugins = [Lenience(plan["paths"]), Plugin(plan, board, name, copy)]
    status = pytest.main(arguments, plugins)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # tearing a large library down takes seconds, and a thread may never end
