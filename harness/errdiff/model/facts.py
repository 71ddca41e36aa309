"""What a run records of its environments and cases, so that its results stand alone."""

from typing import Literal

from msgspec import Struct


class Device(Struct, frozen=True, omit_defaults=True):
    """What an environment's scripts were proved to run on."""

    kind: Literal["cpu", "gpu"] = "cpu"
    card: str | None = None
    driver: str | None = None
    note: str | None = None


class EnvironmentFacts(Struct, frozen=True, kw_only=True):
    environment: str
    python: str | None = None
    packages: dict[str, str] = {}
    variables: dict[str, str] = {}  # those that its spec sets
    series: str | None = None
    lock: str | None = None  # the lock's digest; snapshots bind only where there is one
    device: Device | None = None


class CaseFacts(Struct, frozen=True, kw_only=True):
    """Enough of a case to grade its results where the case itself isn't at hand."""

    id: str
    title: str = ""
    path: str | None = None
    clues: dict[str, str] = {}
    code: str = ""  # the broken script
    arguments: tuple[str, ...] = ()
    lone: bool = False  # no signature says whether the script should fail
