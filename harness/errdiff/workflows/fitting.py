"""Where a lone script runs when no environment is named: in those that have all it imports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement

from errdiff.corpus import imports, requires
from errdiff.corpus.case import Case
from errdiff.corpus.lone import refuse_syntax_error
from errdiff.envs import catalog
from errdiff.envs.environment import Environment, Interpreter, Locked
from errdiff.envs.install.installer import NoSolution
from errdiff.execution.job import applies
from errdiff.execution.settings import Settings
from errdiff.libraries.names import by_main_name, main_name
from errdiff.support import progress
from errdiff.support.errors import UnavailableError, UsageError
from errdiff.workflows.imports import owners_in

Base = Locked | Interpreter
# Environments with `--with` added to them, less those that it doesn't fit.
Widening = Callable[[Sequence[Base], Sequence[Requirement]], list[Environment]]


def laid_over(bases: Sequence[Base], extras: Sequence[Requirement]) -> list[Environment]:
    """Each keeps its name."""
    if not extras:
        return list(bases)
    from errdiff.envs.install.overlay import lay_over  # `--python` alone needs no installer

    found: list[Environment] = []
    complaints = []
    for base in bases:
        try:
            found.append(base if has_all(base, extras) else lay_over(base.name, base, extras))
        except NoSolution as error:
            complaints.append(f"`--with` doesn't fit over {base.name} ({error.complaint})")
    if complaints and not found:
        raise UsageError(complaints[-1], "check its spelling and bounds, or choose another `--env`")
    for complaint in complaints:
        progress.say(f"Left out, since {complaint}")
    return found


def has_all(environment: Environment, extras: Sequence[Requirement]) -> bool:
    versions = by_main_name(environment.packages)
    return all(
        not (each.url or each.extras)
        and main_name(each.name) in versions
        and each.specifier.contains(versions[main_name(each.name)], prereleases=True)
        for each in extras
    )


@dataclass(frozen=True)
class Fitter:
    environments: Sequence[Base]
    extras: Sequence[Requirement]
    settings: Settings
    widen: Widening = laid_over

    def homes(self, lone: Case) -> list[Environment]:
        """Never none."""
        refuse_syntax_error(lone)
        needs = other_modules(lone)
        if bases := self._with_its_libraries(lone):
            return self._having(lone, needs, self.widen(bases, self.extras))
        own_names = catalog.own_names()
        own = [each for each in self.environments if each.name in own_names]
        ready = [each for each in own if needs and has_all(each, self.extras)]
        if found := self._having(lone, needs, ready, or_none=True):
            return found
        if self.extras:
            return self._with_extras_alone(lone, needs, own)
        raise _no_suggestion(lone, needs)

    def _with_its_libraries(self, lone: Case) -> list[Base]:
        """Or failing that, with those of them that `--with` doesn't bring."""
        fitting = [each for each in self.environments if lone.requires and applies(lone, each)]
        brought = {main_name(each.name) for each in self.extras}
        entries = [(entry, dict(requires.alternatives(entry))) for entry in lone.requires]
        rest = [entry for entry, names in entries if brought.isdisjoint(names)]
        return fitting or [
            e for e in self.environments if rest and requires.holds(rest, e.packages)
        ]

    def _with_extras_alone(
        self, lone: Case, needs: Sequence[str], own: Sequence[Base]
    ) -> list[Environment]:
        from errdiff.envs.releases.fresh import fresh

        alone = fresh(self.extras)
        found = self._having(lone, needs, [alone], or_none=bool(own))
        return found or self._having(lone, needs, self.widen(own, self.extras))

    def _having(
        self,
        lone: Case,
        needs: Sequence[str],
        environments: Sequence[Environment],
        *,
        or_none: bool = False,
    ) -> list[Environment]:
        owners = owners_in(environments, needs, self.settings)
        lacks = {name: [m for m in needs if m not in present] for name, present in owners.items()}
        fitting = [each for each in environments if not lacks[each.name]]
        if fitting or or_none:
            return fitting
        nearest = min(reversed(lacks), key=lambda name: len(lacks[name]))
        raise UnavailableError(
            f"{lone.id} was not run, since no environment has all that it imports "
            f"({nearest} lacks {' and '.join(lacks[nearest])})",
            "add the package with `--with`, or name an interpreter that has it with `--python`",
        )


def other_modules(lone: Case) -> list[str]:
    """Those that it can't start without, and that are neither its own nor a known library's."""
    found = (name for script in lone.modules for name in imports.other_libraries(script))
    return [name for name in dict.fromkeys(found) if name not in lone.own_modules]


def _no_suggestion(lone: Case, needs: Sequence[str]) -> UsageError:
    if error := lone.scripts["broken"].syntax_error():
        return UsageError(
            f"{lone.path} has a syntax error at line {error.lineno} ({error.msg})",
            "mend it, or name a newer Python with `--env` or `--python`",
        )
    if lone.requires:
        return UsageError(
            f"{lone.id} requires {' and '.join(lone.requires)}, which no one environment has",
            "add one of them with `--with`, or name an interpreter with `--python`",
        )
    others = f" (only {' and '.join(needs)})" if needs else ""
    return UsageError(
        f"{lone.path} imports none of the corpus's libraries{others}, so no environment suggests "
        "itself",
        "name its packages with `--with`, or choose one with `--env` or `--python`",
    )
