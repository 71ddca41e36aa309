"""The few places where a watched run differs from the project's own."""

import doctest
import random
import sys
from typing import Any, Dict, List

# What only measures or spreads a run may be absent. Any other plugin may be what keeps it safe.
_OPTIONS_WITH_VALUES = {
    "pytest_cov": "--cov --cov-report --cov-config --cov-fail-under --cov-context",
    "xdist.plugin": "--numprocesses --dist --maxprocesses --max-worker-restart",
    "pytest_timeout": "--timeout",
}
_FLAGS = {"pytest_cov": "--no-cov --cov-append --cov-branch --no-cov-on-fail"}


def before_conftests(config: Any, parser: Any, arguments: List[str]) -> None:
    config.known_args_namespace.no_cov = True  # coverage would take the tracer
    for plugin, options in _OPTIONS_WITH_VALUES.items():
        if plugin not in sys.modules:
            for option in options.split():
                parser.addoption(option, nargs="?", dest="errdiff_ignored")
            for flag in _FLAGS.get(plugin, "").split():
                parser.addoption(flag, action="store_true", dest="errdiff_ignored")
    if "xdist.plugin" not in sys.modules:  # only pytest itself may add a short option
        arguments[:] = [_spelled_out(argument) for argument in arguments]


def configure(options: Any, is_lenient: bool) -> None:
    options.maxfail, options.usepdb, options.trace = 0, False, False
    options.continue_on_collection_errors = True
    options.doctest_continue_on_failure = is_lenient
    options.maxworkerrestart = "0"  # errdiff takes up the rest itself
    # Both sides get the same order.
    if getattr(options, "randomly_seed", None) == "default":
        options.randomly_seed = 0


def seed(name: str) -> None:
    """Tests make up random values, which messages then quote."""
    random.seed(ascii(name))
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(random.getrandbits(32))
    # `--hypothesis-seed` would warn wherever a profile has settled the examples already.
    state = getattr(sys.modules.get("hypothesis.core"), "threadlocal", None)
    if state is not None:
        state._hypothesis_global_random = random.Random(ascii(name))


def steady_hypothesis() -> None:
    """It also draws on the constants in the library's source, which differ between the sides."""
    providers = sys.modules.get("hypothesis.internal.conjecture.providers")
    if providers:
        vars(providers)["is_local_module_file"] = lambda path: False


def use_docstrings(docstrings: Dict[str, str]) -> None:
    """A doctest stands in the library itself, so each side would else run its own."""
    read = doctest.DocTestParser.get_doctest

    def get_doctest(parser: Any, string: str, globs: Any, name: str, *place: Any) -> Any:
        return read(parser, docstrings.get(name, string), globs, name, *place)

    setattr(doctest.DocTestParser, "get_doctest", get_doctest)  # noqa: B010


def _spelled_out(argument: str) -> str:
    if not argument.startswith("-n"):
        return argument
    return "--numprocesses" + (f"={argument[2:]}" if argument[2:] else "")
