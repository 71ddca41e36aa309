"""Where uv looks for packages, read from the same variables and files that uv reads."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pypi_simple import PYPI_SIMPLE_ENDPOINT

from errdiff.support.files import read_toml

_NAMED = re.compile(r"(?:([\w.-]+)=)?(.*)")


@dataclass(frozen=True)
class Index:
    address: str  # a URL or a folder
    name: str | None = None
    flat: bool = False  # a plain list of files, as for `--find-links`

    @property
    def login(self) -> tuple[str, str] | None:
        prefix = "UV_INDEX_" + re.sub(r"\W", "_", self.name or "").upper()
        user, password = (os.environ.get(f"{prefix}_{key}", "") for key in ("USERNAME", "PASSWORD"))
        return (user, password) if user or password else None


def find_links() -> list[Index]:
    links = os.environ.get("UV_FIND_LINKS", "").split(",")
    links += [link for table in _settings() for link in table.get("find-links", ())]
    return [Index(link.strip(), flat=True) for link in links if link.strip()]


def indexes() -> list[Index]:
    """In uv's order: a package comes from the first that has it."""
    tables = _settings()
    if any(table.get("no-index") for table in tables):
        return []
    first = _from_variables("UV_INDEX", "UV_EXTRA_INDEX_URL")
    defaults = _from_variables("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")
    for table in tables:
        for entry in table.get("index", ()):
            index = Index(entry.get("url", ""), entry.get("name"), entry.get("format") == "flat")
            if entry.get("default") or not entry.get("explicit"):
                (defaults if entry.get("default") else first).append(index)
        first += map(Index, table.get("extra-index-url", ()))
        defaults += [Index(table["index-url"])] if "index-url" in table else []
    return [*first, defaults[0] if defaults else Index(PYPI_SIMPLE_ENDPOINT)]


def is_offline() -> bool:
    return _is_set("UV_OFFLINE") or any(table.get("offline") for table in _settings())


def _from_variables(*names: str) -> list[Index]:
    entries = [entry for name in names for entry in os.environ.get(name, "").split()]
    return [Index(match[2], match[1]) for match in map(_NAMED.fullmatch, entries) if match]


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "true", "yes", "on")


def _settings() -> list[dict[str, Any]]:
    """The tables of uv.toml, the strongest first. No project's settings apply."""
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        paths = [Path(chosen)]
    elif _is_set("UV_NO_CONFIG"):
        paths = []
    else:
        user = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        system = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
        paths = [Path(folder, "uv", "uv.toml") for folder in (user, *system, "/etc")]
    files = [read_toml(path, dict[str, Any], "mend it") for path in paths if path.is_file()]
    return [table for file in files for table in (file.get("pip", {}), file)]
