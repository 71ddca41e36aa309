"""Calling uv, which resolves and installs every Python package."""

import os
import re
import subprocess
from pathlib import Path

from uv import find_uv_bin

from errdiff.envs.install import store
from errdiff.support import paths
from errdiff.support.errors import UnavailableError

# The caller's settings choose where packages come from, never which ones or where they go.
_WHERE_FROM = re.compile(
    r"UV_(\w*INDEX\w*|FIND_LINKS|OFFLINE|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|HTTP_\w+"
    r"|KEYRING_PROVIDER|CONFIG_FILE|NO_CONFIG|CONCURRENT_\w+)"
)


# What uv says when the fault lies with the network or the disk.
_OUTAGE = re.compile(
    r"error sending request|Request failed after|Network connectivity is disabled|dns error"
    r"|timed out|network timeout|server error|Too Many Requests|No space left|exit status -",
    re.IGNORECASE,
)


class InstallerError(UnavailableError):
    def __init__(self, failure: str, complaint: str, checks: str) -> None:
        super().__init__(f"{failure} ({complaint})", f"{checks}, then run again")
        self.complaint = complaint

    @property
    def is_outage(self) -> bool:
        """Otherwise the packages are to blame, and trying again won't help."""
        return bool(_OUTAGE.search(self.complaint))


class NoSolution(InstallerError):
    """The requirements conflict."""


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def uv(doing: str, *arguments: str | Path, stdin: str = "", downloads: Path | None = None) -> str:
    """Run uv and return its output. `doing` begins the sentence that reports a failure."""
    variables = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("UV_", "PYTHON")) or _WHERE_FROM.fullmatch(key)
    }
    if "PIP_INDEX_URL" in variables and "UV_INDEX_URL" not in variables:
        variables.setdefault("UV_DEFAULT_INDEX", variables["PIP_INDEX_URL"])
    variables.setdefault("UV_HTTP_TIMEOUT", "300")
    cache = (downloads or paths.cache() / "downloads") / "uv"
    finished = subprocess.run(
        [find_uv_bin(), "--cache-dir", cache, "--no-python-downloads", "--quiet", *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd="/",  # away from any project's own uv settings
        env=variables,
        pass_fds=store.held_locks.get(),
    )
    if finished.returncode:
        words = re.sub(r"[─-╿×▶]", " ", finished.stderr).split()  # noqa: RUF001
        complaint = without_credentials(" ".join(words)).removeprefix("error: ")
        kind = NoSolution if "No solution found" in complaint else InstallerError
        raise kind(
            f"{doing} failed",
            complaint[:600] or f"exit status {finished.returncode}",
            "check the network, the free space and the requirements",
        )
    return finished.stdout
