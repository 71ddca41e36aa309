"""An environment made ready to run on this machine."""

from dataclasses import dataclass, replace
from pathlib import Path

from errdiff.envs.environment import Environment, Interpreter, Locked, Overlay
from errdiff.envs.fingerprint import fingerprint
from errdiff.envs.install.build import build, folder_of
from errdiff.envs.install.overlay_copy import build_copy, needs_copy
from errdiff.support.hashing import digest


@dataclass(frozen=True)
class Installation:
    python: Path
    build: str | None = None  # names what errdiff built. Anyone else's may change between runs.
    user_base: str | None = None
    in_front: tuple[Path, ...] = ()  # for the start of the import path


def installed(environment: Environment) -> Installation:
    """Builds whatever is missing or damaged."""
    match environment:
        case Interpreter():
            return Installation(Path(environment.executable), user_base=environment.user_base)
        case Locked(name=name, lock=lock):
            python = build(name, lock, precompile=environment.precompile)
            return Installation(python, folder_of(name, lock).name)
        case Overlay(base=base):
            own = installed(base)
            if isinstance(base, Locked) and (environment.removed or environment.layers):
                is_copied = needs_copy(environment, base)
                python = build_copy(environment, base) if is_copied else own.python
                own = Installation(python, f"overlay-{digest(fingerprint(environment))}")
            return replace(own, in_front=tuple(layer.folder for layer in environment.in_front))


def interpreter_of(environment: Locked | Interpreter) -> Path:
    return installed(environment).python
