"""The options that the commands and pytest share. Cheap to import: every pytest run does."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from errdiff.envs.environment import Interpreter, Locked
    from errdiff.execution.settings import Settings

_OPTIONS: dict[str, dict[str, Any]] = {
    "env": {
        "action": "append",
        "metavar": "NAME",
        "help": "run in this environment; repeatable (default: all that apply)",
    },
    "python": {
        "action": "append",
        "metavar": "PATH",
        "help": "run in this interpreter, as it is; repeatable",
    },
    "runner": {"choices": ["local", "docker"], "help": "where to run (default: local)"},
    "gpu": {"action": "store_true", "help": "run on a GPU, and prove it"},
    "cold": {"action": "store_true", "help": "start a fresh interpreter for each script"},
    "keep": {"metavar": "DIR", "help": "keep each script's scratch folder under DIR"},
    "out": {"metavar": "FILE", "help": "write the results to FILE, as JSON Lines"},
}


def add_run_options(add: Callable[..., object], *names: str, prefix: str = "") -> None:
    """With no names, all of them."""
    for name in names or _OPTIONS:
        add(f"--{prefix}{name}", **_OPTIONS[name])


def settings_from(options: Mapping[str, Any], *, quiet: bool = False) -> "Settings":
    from errdiff.execution.runners.variables import mention_ignored
    from errdiff.execution.settings import Settings

    if not quiet:
        mention_ignored()
    return Settings(
        runner=options.get("runner") or "local",
        gpu=options.get("gpu", False),
        cold=options.get("cold", False),
        keep=os.path.abspath(options["keep"]) if options.get("keep") else None,
        cached=options.get("cached", False),
        workers=options.get("workers"),
    )


def environments_from(options: Mapping[str, Any]) -> "list[Locked | Interpreter]":
    from errdiff.envs import catalog

    names, interpreters = options.get("env") or (), options.get("python") or ()
    return catalog.choose_with_interpreters(names, interpreters, gpu=options.get("gpu", False))
