"""`--gpu`, and the shipped GPU locks. No test here needs, or claims, a GPU."""

import os
import subprocess
from pathlib import Path

import pytest

from errdiff.corpus import discovery
from errdiff.envs import catalog
from errdiff.envs.environment import from_lock
from errdiff.envs.install.installation import interpreter_of
from errdiff.envs.spec import Lock, Package, Spec
from errdiff.execution.replayer import Replayer
from errdiff.execution.runners import gpu, variables
from errdiff.execution.settings import Settings
from errdiff.libraries.names import by_main_name
from errdiff.model import results_file
from errdiff.model.facts import Device
from errdiff.model.observation import Observation, Raised
from errdiff.support import paths
from errdiff.support.errors import UnavailableError

CARDS = [gpu.Card("Listed Card", "1.2")]
WITH_TENSORFLOW = from_lock("tf", Lock(packages=(Package("tensorflow", "2.2.0", ()),), spec=Spec()))


@pytest.fixture
def nvidia_smi(tmp_path, monkeypatch):
    """A driver's word that there is a card, which proves nothing about an op."""

    def install(says):
        program = tmp_path / "bin" / "nvidia-smi"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\necho '{says}'\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")

    return install


def test_without_a_card_nothing_runs(make_case, errdiff, nvidia_smi):
    make_case()
    nvidia_smi("No devices were found")
    finished = errdiff("run", "--gpu", "--env", "toy-1", "-j1")
    assert finished.code == 3
    assert finished.out.count("No GPU was found (No devices were found); install") == 1


def test_a_release_that_cannot_use_the_card_says_so(make_case, errdiff, nvidia_smi):
    make_case(broken="import os\nraise OSError(os.environ['CUDA_VISIBLE_DEVICES'])")
    nvidia_smi("Made-up Card, 1.2.3")
    errdiff("run", "--gpu", "--env", "toy-1", "-j1", "-k", "broken", "--out", "out.jsonl")
    run = results_file.read(Path("out.jsonl"))
    assert [(result.device, result.message) for result in run.results] == [("cpu", "-1")]
    assert run.environments["toy-1"].device.note.startswith("Ran on the CPU")


@pytest.mark.parametrize(
    "observation",
    [
        Observation("passes", stdout="ran on /device:CPU:0 ()"),
        Observation("crashes", stdout="ran on /device:GPU:0 (Card)"),
        Observation("raises", (Raised("RuntimeError", "TensorFlow sees no GPU"),)),
        Observation("hangs"),
    ],
    ids=lambda observation: observation.outcome,
)
def test_only_a_finished_proof_counts(observation):
    with pytest.raises(UnavailableError, match="tf can't run an op on the Listed Card"):
        gpu.prove(WITH_TENSORFLOW, CARDS, lambda job: observation)


def test_the_card_recorded_is_the_one_that_computed():
    observation = Observation("passes", stdout="ran on /device:GPU:0 (Used Card)\n")
    assert gpu.prove(WITH_TENSORFLOW, CARDS, lambda job: observation) == Device(
        "gpu", "Used Card", "1.2"
    )


def test_workers_take_memory_as_they_need_it_on_the_callers_card(make_case, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    settings = variables.for_case(discovery.load(make_case()), gpu.support_in(WITH_TENSORFLOW))
    assert (settings["TF_FORCE_GPU_ALLOW_GROWTH"], settings["CUDA_VISIBLE_DEVICES"]) == (
        "true",
        "3",
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tf-1.15", "tf-2.22"])
def test_the_proof_on_real_tensorflow(name, nvidia_smi, monkeypatch):
    """It passes where the CPU stands in, and a card that is only listed doesn't fool it."""
    nvidia_smi("Made-up Card, 1.2.3")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    [environment] = catalog.choose([name])  # the CPU lock
    with Replayer(Settings(gpu=True)) as replayer:
        assert "(TensorFlow sees no GPU)" in str(replayer.prepare(environment))
    command = [interpreter_of(environment), "-I", gpu.support_in(environment)[0].proof]
    output = subprocess.check_output(command, env={"ERRDIFF_PROVE": "CPU"}, text=True)
    assert output == "ran on /device:CPU:0 ()\n"


def test_each_gpu_lock_brings_cuda_and_otherwise_matches_the_cpu_lock(monkeypatch):
    monkeypatch.setenv("ERRDIFF_ENVS", str(paths.shipped("envs")))
    for on_cpu, on_gpu in zip(catalog.choose(), catalog.choose(gpu=True), strict=True):
        names = [package.name for package in (*on_gpu.lock.conda, *on_gpu.lock.packages)]
        assert any("cudnn" in name for name in names) == bool(gpu.support_in(on_gpu))
        assert on_gpu.python == on_cpu.python
        assert by_main_name(on_cpu.packages).items() <= by_main_name(on_gpu.packages).items()
