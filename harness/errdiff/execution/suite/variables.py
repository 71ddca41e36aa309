"""The variables of a project's tests: the caller's, since those choose databases and services."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from errdiff.envs.environment import Environment, variables_of
from errdiff.envs.install.installation import Installation
from errdiff.execution.runners.variables import STEADYING, search_path, to_start
from errdiff.libraries import BACK_ENDS, LIBRARIES, back_ends

# These differ from one shell or CI run to the next, and choose nothing by themselves.
_PASSING = re.compile(
    r"(?:GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILDKITE|CIRCLE|SSH|XDG_SESSION|TERM|TMUX|VSCODE)_.*"
    r"|(?:.*_)?(?:RUN|JOB|BUILD|PIPELINE|INVOCATION|SESSION|WINDOW)_?(?:ID|NUMBER|URL|TAG)"
    r"|_|SHLVL|(?:OLD)?PWD|HOSTNAME|COLUMNS|LINES|JOURNAL_STREAM|SYSTEMD_EXEC_PID|PYTEST_CURRENT_TEST"
)
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|DSN", re.IGNORECASE)
_PASSWORD_IN_ADDRESS = re.compile(r"://(?:[^/:@\s]*:)?([^/@\s]+)@")


def for_tests(
    side: Environment, installation: Installation, lent: Path | None, compiled: Path
) -> dict[str, str]:
    """But for those that would choose another Python, library or back end than the side's."""
    settings = STEADYING | dict(os.environ) | variables_of(side)
    settings.pop("PYTHONHOME", None)
    settings |= to_start(installation, settings.get("PATH", os.defpath))
    settings["PYTHONPATH"] = search_path(*installation.in_front, settings.get("PYTHONPATH"), lent)
    for name, choice in BACK_ENDS.items():
        if back_end := back_ends.in_use(name, side.packages, variables_of(side)):
            settings[choice.variable] = back_end
    for library in LIBRARIES:
        if library.compile_cache and library.compile_cache_flag:
            variable, flag = library.compile_cache_flag
            flags = [settings.get(variable), f"{flag}={compiled / library.compile_cache}"]
            settings[variable] = ",".join(filter(None, flags))
    return settings


def deciding(named: Collection[str]) -> Mapping[str, str]:
    """Those of the caller's that may change a result. `named` stand in the project's code."""
    return {
        name: value
        for name, value in sorted(os.environ.items())
        if name in named or not _PASSING.fullmatch(name)
    }


def secrets() -> list[str]:
    """Values that are masked wherever a test or the library repeats them."""
    found = {value for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    found = {value for value in found if len(value) >= 8 and not os.path.exists(value)}
    for value in os.environ.values():
        found.update(_PASSWORD_IN_ADDRESS.findall(value))
    return sorted(found, key=len, reverse=True)
