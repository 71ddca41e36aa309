"""`--gpu`. The libraries fall back on the CPU silently, so a GPU counts only once proved."""

import re
import subprocess
from collections.abc import Callable
from typing import NamedTuple

from errdiff.corpus.case import case_in_memory
from errdiff.corpus.requires import holds
from errdiff.corpus.script import load_script
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job
from errdiff.libraries import LIBRARIES
from errdiff.libraries.record import Gpu
from errdiff.model.facts import Device
from errdiff.model.observation import Observation
from errdiff.support import progress
from errdiff.support.errors import UnavailableError

LIST_CARDS = ("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
# On a card newer than its CUDA, a library first has the driver compile every kernel.
PROOF_SECONDS = 1800


class Card(NamedTuple):
    name: str
    driver: str


def support_in(environment: Environment) -> list[Gpu]:
    """That of each library there which can use a GPU."""
    supports = [library.gpu for library in LIBRARIES if library.gpu]
    return [support for support in supports if holds([support.when], environment.packages)]


def local_cards() -> list[Card]:
    try:
        finished = subprocess.run(LIST_CARDS, capture_output=True, errors="replace", timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return cards_in("nvidia-smi doesn't run")
    return cards_in(finished.stdout or finished.stderr)


def cards_in(listing: str) -> list[Card]:
    """Never none: `--gpu` must not pass where there is no GPU, whatever the environment."""
    found = re.findall(r"(?m)^(.+), (\d+(?:\.\d+)+)\s*$", listing)
    if not found:
        cause = listing.strip().partition("\n")[0].rstrip(".") or "nvidia-smi lists none"
        raise UnavailableError(
            f"No GPU was found ({cause})", "install NVIDIA's driver, or leave out `--gpu`"
        )
    return [Card(*card) for card in found]


def prove(
    environment: Environment, cards: list[Card], observe: Callable[[Job], Observation]
) -> Device:
    supports = support_in(environment)
    if not supports:
        usable = " or ".join(library.gpu.when for library in LIBRARIES if library.gpu)
        return Device(note=f"Ran on the CPU: a GPU takes {usable}.")
    used = [_card_used(support, environment, cards[0], observe) for support in supports]
    return Device(kind="gpu", card=used[0], driver=cards[0].driver)


def _card_used(
    support: Gpu, environment: Environment, listed: Card, observe: Callable[[Job], Observation]
) -> str:
    script = load_script(support.proof)
    proof = case_in_memory(script.name, {"broken": script}, PROOF_SECONDS)
    with progress.step(f"{environment.name}: proving that an op runs on the GPU"):
        observation = observe(Job(proof, environment, ("broken",)))
    proved = re.search(r"(?m)^ran on /device:GPU:0 \((.*)\)$", observation.stdout)
    if not proved or observation.outcome != "passes":
        raise UnavailableError(
            f"{environment.name} can't run an op on the {listed.name} ({_why(observation)})",
            "check that its CUDA libraries suit the card and the driver, or leave out `--gpu`",
        )
    return proved[1] or listed.name


def _why(observation: Observation) -> str:
    if observation.exceptions:
        return observation.exceptions[0].message.strip().partition("\n")[0][:300]
    last_words = observation.stderr.strip().rpartition("\n")[2][:300]
    return f"the proof {observation.outcome}{last_words and f': {last_words}'}"
