"""The locked environment that a new case needs, where `--with` names what none holds."""

from collections.abc import Sequence

import tomlkit
from packaging.requirements import Requirement

from errdiff.corpus.requires import version_of
from errdiff.envs import catalog
from errdiff.envs.environment import Environment, Interpreter, Locked
from errdiff.envs.install.installer import NoSolution
from errdiff.envs.releases.fresh import widened
from errdiff.envs.spec import write_lock
from errdiff.support.errors import UsageError
from errdiff.support.files import replace_text
from errdiff.workflows.fitting import Base, has_all, laid_over


def locked_with(bases: Sequence[Base], extras: Sequence[Requirement]) -> list[Environment]:
    """Those that have them already, or else the newest that can be locked with them."""
    interpreters = laid_over([each for each in bases if isinstance(each, Interpreter)], extras)
    locked = [each for each in bases if isinstance(each, Locked)]
    if (ready := [each for each in locked if has_all(each, extras)]) or not locked:
        return [*ready, *interpreters]
    complaints = []
    for base in reversed(locked):
        try:
            return [widened(base, extras), *interpreters]
        except NoSolution as error:
            complaints.append(f"`--with` doesn't fit {base.name} ({error.complaint})")
    raise UsageError(complaints[0], "check its spelling and bounds")


def is_unsaved(environment: Environment) -> bool:
    return isinstance(environment, Locked) and not (
        environment.binds_snapshots or environment.moving
    )


def refuse_if_taken(environment: Environment) -> None:
    if environment.name in catalog.folders(moving=True):
        raise UsageError(
            f"The environment {environment.name} exists already, and lacks what the script needs",
            f"add that to its {catalog.SPEC_FILE}, and run `errdiff env lock {environment.name}`",
        )


def save(environment: Locked) -> None:
    """It is opt-in, so that the cases which are blessed elsewhere stay as they are."""
    spec, folder = environment.lock.spec, catalog.own_folder() / environment.name
    keys = {
        "series": environment.series,
        "order": _order(environment),
        "opt_in": True,
        "python": spec.python,
        "tools": list(spec.tools),
        "packages": list(spec.packages),
        "variables": environment.variables,
    }
    write_lock(folder / catalog.LOCK_FILE, environment.lock)
    text = tomlkit.dumps({key: value for key, value in keys.items() if value})
    replace_text(folder / catalog.SPEC_FILE, text)


def _order(environment: Locked) -> float:
    """1.10 comes after 1.9, though its name doesn't."""
    version = version_of(environment.series or "", environment.packages)
    return round(version.major + version.minor / 1000, 3)
