"""The project's pytest configuration, less what would stop the run or take it over."""

import contextlib
from typing import Any, Iterator, List

import pytest

# They would shuffle the tests, take the alarm or the stack dump, or only cost time.
_UNWANTED = "errdiff faulthandler randomly timeout threadexception unraisableexception".split()  # noqa: SIM905
_SETTINGS = (
    *("filterwarnings=", "required_plugins=", "minversion="),
    *("strict=false", "strict_config=false", "strict_markers=false"),
)
OPTIONS = [
    *("--assert=plain", "--tb=short", "--color=no", "--maxfail=0", "--show-capture=no"),
    *("--numprocesses=0", "--no-cov"),  # dropped again where their plugins are absent
    *(word for plugin in _UNWANTED for word in ("-p", "no:" + plugin)),
    *(word for setting in _SETTINGS for word in ("-o", setting)),
]


class Lenience:
    def __init__(self, paths: List[str]) -> None:
        self._paths = paths

    def pytest_addoption(self, pluginmanager: Any) -> None:
        """The first hook to be called, even before `-p` is read."""
        import_plugin = pluginmanager.import_plugin

        def import_if_present(name: str, *arguments: Any, **keywords: Any) -> None:
            with contextlib.suppress(ImportError, pytest.UsageError):
                import_plugin(name, *arguments, **keywords)

        pluginmanager.import_plugin = import_if_present
        pluginmanager.check_pending = lambda: None  # a conftest may hook into an absent plugin

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(
        self, early_config: Any, parser: Any, args: List[str]
    ) -> Iterator[None]:
        _relax(early_config.known_args_namespace)
        yield  # the conftests may add options
        for unknown in parser.parse_known_and_unknown_args(args)[1]:
            args.remove(unknown)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        _relax(config.option)
        config.args = self._paths  # the value of an unknown option passes for a path


def _relax(options: Any) -> None:
    options.pythonwarnings = []
    for name in ("strict", "strict_config", "strict_markers", "doctestmodules", "usepdb", "pyargs"):
        setattr(options, name, False)
