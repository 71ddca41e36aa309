"""A release among its contemporaries: the Python and the packages of the day it came out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace
from packaging.utils import canonicalize_name

from errdiff.envs.environment import Locked, from_lock
from errdiff.envs.install.build import BUILD_TOOLS
from errdiff.envs.install.installer import InstallerError, NoSolution
from errdiff.envs.install.resolve import resolve
from errdiff.envs.releases import cpu_builds, pythons
from errdiff.envs.releases.companions import Companion, companions
from errdiff.envs.releases.listing import Release, release_of
from errdiff.envs.spec import Lock, Spec
from errdiff.libraries.names import main_name
from errdiff.support import progress
from errdiff.support.errors import UnavailableError, UsageError

# The cut-offs tried in turn. A release may precede what it needs: Keras 3.0 came out more than
# three months before the first TensorFlow that allows it.
DAYS_AFTER = (1, 7, 30, 120, 365)
# Older build tools can't build a source release in the way that uv asks them to.
OLDEST_BUILD_TOOLS = datetime(2020, 1, 1, tzinfo=UTC)
PYTHONS_TRIED = 2
# Up to this Python 3.N, `venv` installed setuptools, and packages imported it without saying so.
LAST_WITH_SETUPTOOLS = 11

_NEVER = datetime(9000, 1, 1, tzinfo=UTC)


class Uninstallable(UnavailableError):
    """The fault lies with the release. Trying again won't help."""

    def __init__(self, release: str, complaint: str) -> None:
        super().__init__(f"{release} can't be installed ({complaint})", "choose another release")
        self.complaint = complaint


def contemporary(
    package: str,
    version: str,
    extras: Sequence[str] = (),
    *,
    requires: Sequence[str] = (),
    python: int | None = None,
) -> Locked:
    """Resolve, and build nothing but the base interpreter.

    `extras` are requirements as pip takes them, of which a pinned one is exempt from the date.
    `requires` are a case's, and bring its other libraries. `python` insists on one 3.N.
    """
    release = cpu_builds.preferred(package, release_of(package, version))
    cpu_builds.mention_if_heavy(package, release)
    package = canonicalize_name(package)
    name = f"{package}-{release.version}"
    company = beside(package, release, extras, requires)
    names = [package, *(companion.name for companion in company)]
    others = [companion.release for companion in company if companion.release]
    builds = [each for each in (release, *others) if each.from_conda]
    minors = pythons.candidates(release, others, names)
    minors = [minor for minor in minors if all(each.runs_on(minor) for each in builds)]
    minors = [minor for minor in minors if python in (None, minor)][:PYTHONS_TRIED]

    causes = []
    for minor in minors:
        tools = [each.from_conda for each in builds if each.from_conda]
        toolchain = pythons.toolchain(minor, release, names, tools)
        with progress.step(f"{name}: resolving for Python 3.{minor}"):
            for spec, options in _attempts(package, release, company):
                try:
                    lock = _checked(resolve(name, spec, options, toolchain))
                    if release.date and minor <= LAST_WITH_SETUPTOOLS:
                        lock = _with_setuptools(name, lock, options)
                    return replace(from_lock(name, lock), precompile=False)
                except InstallerError as error:
                    if error.is_outage:
                        raise
                    causes.append(error.complaint)
                except UsageError as error:
                    causes.append(error.cause)
    causes.append(f"it has no file for Linux x86-64 and Python 3.{pythons.OLDEST} or newer")
    raise Uninstallable(f"{package} {release.version}", causes[0])


def beside(
    package: str, release: Release, extras: Sequence[str], requires: Sequence[str]
) -> list[Companion]:
    day = release.date and release.date + timedelta(days=DAYS_AFTER[0])
    return companions(package, day, extras, requires)


def _attempts(
    package: str, release: Release, company: list[Companion]
) -> Iterator[tuple[Spec, list[str]]]:
    pin = f"{package}=={release.version}"
    current = Spec(packages=(pin, *(companion.current for companion in company)))
    loose = Spec(packages=(pin, *(companion.requirement for companion in company)))
    pinned = [companion for companion in company if companion.pinned]
    exempt = [package, *(companion.name for companion in pinned)]
    for spec in dict.fromkeys([current, loose]):
        if release.date is None:
            yield spec, []
            continue
        days = {release.date + timedelta(days=days) for days in DAYS_AFTER}
        # A pinned release may need dependencies as new as itself.
        later = [c.release.date for c in pinned if c.release and c.release.date]
        days |= {date + timedelta(days=DAYS_AFTER[0]) for date in later if date > release.date}
        for day in sorted(days):
            yield spec, _as_of(day, exempt)


def _as_of(day: datetime, exempt: list[str]) -> list[str]:
    own = dict.fromkeys(BUILD_TOOLS, max(day, OLDEST_BUILD_TOOLS)) | dict.fromkeys(exempt, _NEVER)
    options = [f"--exclude-newer-package={name}={date.isoformat()}" for name, date in own.items()]
    return [f"--exclude-newer={day.isoformat()}", *options]


def _with_setuptools(name: str, lock: Lock, options: list[str]) -> Lock:
    if all(package.name != "setuptools" for package in lock.packages):
        spec = replace(lock.spec, packages=(*lock.spec.packages, "setuptools"))
        with suppress(NoSolution):  # a private index may not have it
            return resolve(name, spec, options, lock.conda)
    return lock


def _checked(lock: Lock) -> Lock:
    """A dependency may bring a library's nightly build, which would overwrite its files."""
    seen: dict[str, str] = {}
    for package in lock.packages:
        if (other := seen.setdefault(main_name(package.name), package.name)) != package.name:
            raise UsageError(f"{other} and {package.name} share their files", "keep one")
    return lock
