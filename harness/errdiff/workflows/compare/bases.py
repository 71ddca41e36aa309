"""Choosing what the sides stand on, so that as little as possible varies between them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from packaging.requirements import Requirement

from errdiff.corpus.case import Case
from errdiff.corpus.requires import alternatives
from errdiff.envs import catalog
from errdiff.envs.environment import Environment, Interpreter, Locked, Overlay, from_lock
from errdiff.envs.install.installer import NoSolution
from errdiff.envs.install.overlay import lay_over, relabelled
from errdiff.envs.spec import Lock, Spec
from errdiff.libraries.names import by_main_name, main_name
from errdiff.model.finding import Finding, finding
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.sides import Side


@dataclass(frozen=True)
class SideEnvironments:
    old: Environment  # named by its side's label
    new: Environment
    note: Finding | None = None


class Misfit(UsageError):
    """A side's requirements conflict with its base."""


def environments_for(
    sides: tuple[Side, Side],
    cases: Sequence[Case],
    chosen_base: Locked | Interpreter | None = None,
    extras: Sequence[Requirement] = (),
) -> SideEnvironments:
    packages = [side.content for side in sides if isinstance(side.content, Requirement)]
    if chosen_base and not packages:
        raise UsageError(
            "`--env` and `--python` are what packages are laid over, and neither side is one",
            "leave it out",
        )

    def both(
        for_package: Callable[[str, Requirement], Environment], note: Finding
    ) -> SideEnvironments:
        old, new = (
            for_package(side.label, side.content)
            if isinstance(side.content, Requirement)
            else _as_it_is(side.content, extras)
            for side in sides
        )
        return SideEnvironments(old, new, note if packages else None)

    for base in [chosen_base] if chosen_base else _candidates(sides, packages, cases):
        try:
            return both(partial(_over, base, extras), finding("laid-over", base=base.name))
        except Misfit:
            _refuse_unknown([*packages, *extras])
            if chosen_base:
                raise
    return both(partial(_among_contemporaries, cases, extras), finding("among-contemporaries"))


def _candidates(
    sides: Sequence[Side], packages: Sequence[Requirement], cases: Sequence[Case]
) -> list[Locked]:
    """A side that is an environment; then, newest first, those that hold the packages."""
    if not packages:
        return []
    named = [s.content for s in sides if isinstance(s.content, Locked)]
    names = {main_name(package.name) for package in packages}
    holding = [e for e in catalog.choose()[::-1] if names <= by_main_name(e.packages).keys()]
    holding.sort(key=lambda base: not any(case.applies_to(base.packages) for case in cases))
    return [*named, *(base for base in holding if base not in named)]


def _as_it_is(environment: Locked | Interpreter, extras: Sequence[Requirement]) -> Environment:
    if extras and isinstance(environment, Interpreter):
        raise UsageError(
            f"`--with` would change the interpreter {environment.name}", "install into it yourself"
        )
    # The other side is the expectation, and no snapshot binds an overlay.
    return _laid(environment.name, environment, extras)


def _over(
    base: Locked | Interpreter, extras: Sequence[Requirement], label: str, package: Requirement
) -> Overlay:
    return _laid(label, base, [package, *extras])


def _laid(label: str, base: Locked | Interpreter, wanted: Sequence[Requirement]) -> Overlay:
    try:
        return lay_over(label, base, wanted) if wanted else relabelled(label, base)
    except NoSolution as error:
        raise Misfit(
            f"{label} doesn't fit over {base.name} ({error.complaint})",
            "choose another `--env`, or move what is in the way with `--with`",
        ) from None


def _among_contemporaries(
    cases: Sequence[Case], extras: Sequence[Requirement], label: str, package: Requirement
) -> Overlay:
    # These import an HTTP client, which most comparisons never need.
    from errdiff.envs.releases.companions import companions
    from errdiff.envs.releases.contemporary import contemporary

    requires = _usually_required(package.name, cases)
    from_index = [str(extra) for extra in extras if not extra.url]
    if package.url:  # it has no date, so its contemporaries are today's
        beside = companions(package.name, None, from_index, requires)
        spec = Spec(packages=tuple(companion.requirement for companion in beside))
        return _laid(label, from_lock("bare-python", Lock(spec=spec)), [package, *extras])
    version = _newest_release(package)
    base = contemporary(package.name, version, from_index, requires=requires)
    if package.extras or len(from_index) < len(extras):
        exact = Requirement(f"{package.name}[{','.join(package.extras)}]=={version}")
        return _laid(label, base, [exact, *extras])
    return relabelled(label, base)


def _usually_required(package: str, cases: Sequence[Case]) -> list[str]:
    """What most of the package's cases require. Their bounds would contradict each other."""
    own = [case for case in cases if main_name(package) in case.libraries] or cases
    if len(own) == 1:
        return own[0].requires
    counts = Counter(
        " | ".join(name for name, _ in alternatives(entry))
        for case in own
        for entry in case.requires
    )
    return [entry for entry, count in counts.items() if count > len(own) / 2]


def _refuse_unknown(requirements: Sequence[Requirement]) -> None:
    for requirement in requirements:
        if not requirement.url:
            _newest_release(requirement)


def _newest_release(requirement: Requirement) -> str:
    from errdiff.envs.releases.listing import release_of, releases_of

    for bound in requirement.specifier:
        if bound.operator == "==" and "*" not in bound.version:
            return str(release_of(requirement.name, bound.version).version)
    versions = [release.version for release in releases_of(requirement.name) if not release.yanked]
    if newest := max(requirement.specifier.filter(versions), default=None):
        return str(newest)
    raise UsageError(f"No release fits `{requirement}`", "widen its bounds")
