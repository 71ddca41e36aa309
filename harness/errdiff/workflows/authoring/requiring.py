"""What a new case requires: the distributions that its script imports."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import msgspec
from packaging.requirements import Requirement

from errdiff.corpus.case import Case
from errdiff.envs import catalog
from errdiff.envs.environment import Environment, Locked
from errdiff.execution.settings import Settings
from errdiff.libraries import BY_MODULE
from errdiff.libraries.names import main_name
from errdiff.workflows.imports import owners_in

# Every ML library brings NumPy, and errdiff lends pytest.
_BELOW_ANY = ("numpy", "pytest")


def with_requirements(
    lone: Case, fit: Sequence[Environment], extras: Sequence[Requirement], settings: Settings
) -> Case:
    """`fit` are the environments in which it ran well, oldest first."""
    modules = sorted(lone.imported() - {*sys.stdlib_module_names, *BY_MODULE})
    owners = owners_in(fit, modules, settings).values()
    everywhere = [module for module in modules if all(each.get(module) for each in owners)]
    found = {
        module: " | ".join(sorted({main_name(each[module] or "") for each in owners}))
        for module in everywhere
    }
    own = [main_name(extra.name) for extra in extras]
    own += [entry for module, entry in found.items() if module not in _BELOW_ANY]
    own = own if own or lone.requires else list(found.values())
    needed = [*lone.requires, *(name for name in dict.fromkeys(own) if name not in lone.libraries)]
    case = replace(lone, manifest=msgspec.structs.replace(lone.manifest, requires=needed))
    return case if lone.requires else _kept_at_home(case, fit)


def _kept_at_home(case: Case, fit: Sequence[Environment]) -> Case:
    """A case for NumPy or requests would otherwise run wherever an ML library brought that."""
    series = {each.series if isinstance(each, Locked) else None for each in fit}
    others = (each for each in catalog.choose() if each.series not in series)
    if len(series) == 1 and any(case.applies_to(each.packages) for each in others):
        return replace(case, manifest=msgspec.structs.replace(case.manifest, series=series.pop()))
    return case
