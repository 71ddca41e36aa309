"""Having a newer Python read the files whose syntax errdiff's own doesn't know."""

import json
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from errdiff.messages.statements.reader import Reading, statements_in
from errdiff.messages.statements.statement import ErrorStatement, Unread

SECONDS_LIMIT = 300

# Last on the path, and with -I and -S, so that none of the environment's packages is imported.
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import answer; answer()"


def read_with(python: Path, files: Mapping[str, Path]) -> dict[str, list[ErrorStatement]]:
    """Only the files that it could read."""
    command = [str(python), "-I", "-S", "-B", "-c", _START, str(Path(__file__).parents[3])]
    question = json.dumps({file: str(path) for file, path in files.items()}).encode()
    try:
        finished = subprocess.run(
            command, input=question, capture_output=True, timeout=SECONDS_LIMIT
        )
        answers: dict[str, list[dict[str, Any]]] = json.loads(finished.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return {}
    return {file: list(map(_statement, found)) for file, found in answers.items()}


def answer() -> None:
    answers = {}
    for file, path in json.load(sys.stdin).items():
        found: Reading = statements_in(file, Path(path).read_bytes())
        if not isinstance(found, Unread):
            answers[file] = list(map(asdict, found))
    json.dump(answers, sys.stdout, default=list)


def _statement(fields: dict[str, Any]) -> ErrorStatement:
    fields |= {"values": tuple(fields["values"]), "variables": frozenset(fields["variables"])}
    fields |= {"origins": tuple(map(tuple, fields["origins"]))}
    return ErrorStatement(**fields)
