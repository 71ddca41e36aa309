"""Which back end a library has in an environment."""

from collections.abc import Mapping

from errdiff.libraries import BACK_ENDS
from errdiff.libraries.names import by_main_name


def fallbacks(packages: Mapping[str, str]) -> dict[str, str]:
    """Variables that choose a back end which is there, wherever the usual one isn't."""
    present = by_main_name(packages)
    chosen = {}
    for library, back_ends in BACK_ENDS.items():
        installed = [name for name in back_ends.names if name in present]
        if library in present and installed and installed[0] != back_ends.names[0]:
            chosen[back_ends.variable] = installed[0]
    return chosen


def in_use(library: str, packages: Mapping[str, str], variables: Mapping[str, str]) -> str | None:
    """None if the library isn't there."""
    if library not in by_main_name(packages):
        return None
    choice = BACK_ENDS[library]
    return (fallbacks(packages) | dict(variables)).get(choice.variable, choice.names[0])


def as_packages(packages: Mapping[str, str], variables: Mapping[str, str]) -> dict[str, str]:
    """`keras-on-jax`, with Keras's version. That JAX is installed doesn't say that it is used."""
    return {
        package_name(library, back_end): by_main_name(packages)[library]
        for library in BACK_ENDS
        if (back_end := in_use(library, packages, variables))
    }


def package_name(library: str, back_end: str) -> str:
    return f"{library}-on-{back_end}"


PACKAGE_NAMES = {package_name(name, b) for name, choice in BACK_ENDS.items() for b in choice.names}
