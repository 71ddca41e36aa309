"""A lone script runs only where all its libraries are."""

from pathlib import Path

import pytest
from interpreters import interpreter_with

from errdiff.corpus import discovery
from errdiff.envs.interpreter import from_interpreter
from errdiff.execution.job import jobs_for
from errdiff.execution.settings import Settings
from errdiff.support.errors import UnavailableError
from errdiff.workflows.fitting import with_all_their_imports


@pytest.fixture
def places_for(toys, tmp_path):
    other = from_interpreter(str(interpreter_with(tmp_path / "venv", "", "other")))

    def find(code):
        Path("repro.py").write_text(code)
        jobs = jobs_for(discovery.find_cases(["repro.py"]), [toys["toy-1"], other])
        fitting = with_all_their_imports(jobs, Settings(workers=1))
        return ["other" if job.environment is other else "toy-1" for job in fitting]

    return find


@pytest.mark.parametrize(
    ("code", "places"),
    [
        ("import os, toylib", ["toy-1"]),
        ("from other.deep import name", ["other"]),
        ("import toylib\ntry:\n    import other\nexcept ImportError:\n    pass", ["toy-1"]),
        ("import toylib\nimport other  # fails here", ["toy-1"]),
    ],
)
def test_only_what_it_cannot_start_without_counts(places_for, code, places):
    assert places_for(code) == places


def test_with_no_such_place_it_is_not_run(places_for):
    with pytest.raises(UnavailableError, match=r"no environment has all that it imports .* lacks"):
        places_for("import other, toylib")
