"""What users stored must open, whole, in every later release. Never regenerate stored/."""

import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from errdiff.corpus import snapshots
from errdiff.corpus.manifest import Manifest
from errdiff.envs.spec import read_lock, read_spec
from errdiff.model import results_file
from errdiff.support.files import read_toml

STORED = Path(__file__).parents[1] / "data" / "stored"


def holds(opened, stored):
    """Whether every stored value is in what was opened, which may have gained defaults."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("case.toml", lambda path: read_toml(path, Manifest, "")),
        ("spec.toml", read_spec),
        ("lock.toml", read_lock),
    ],
)
def test_a_case_a_spec_and_a_lock(name, read):
    opened = msgspec.to_builtins(read(STORED / name))
    assert holds(opened, tomllib.loads((STORED / name).read_text()))


def test_snapshots():
    opened = msgspec.to_builtins(snapshots.read(STORED))
    for entry in tomllib.loads((STORED / "snapshots.toml").read_text())["snapshot"]:
        assert holds(opened, dict.fromkeys(entry.pop("envs"), entry))


def test_a_results_file():
    opened = msgspec.to_builtins(results_file.read(STORED / "results.jsonl").records())
    lines = (STORED / "results.jsonl").read_text().splitlines()
    assert holds(opened, [json.loads(line) for line in lines])
