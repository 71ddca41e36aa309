"""A script's environment variables: an allow-list, so that the caller's own change nothing."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from errdiff.envs.install.installation import Installation
from errdiff.execution.job import Job
from errdiff.libraries import BACK_ENDS, LIBRARIES
from errdiff.support import progress

STEADYING = {
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",  # or a crash would lose the last output
    **{name: value for library in LIBRARIES for name, value in library.variables.items()},
}
_FIXED = {"LANG": "C.UTF-8", "TZ": "UTC", **STEADYING}
_ON_CPU = {"CUDA_VISIBLE_DEVICES": "-1"}
_ON_GPU = {
    "CUDA_CACHE_MAXSIZE": str(2**31),  # room for all of a library's kernels
    "CUDA_DEVICE_ORDER": "PCI_BUS_ID",  # as nvidia-smi counts them
    "NVIDIA_TF32_OVERRIDE": "0",  # float32 as exact as on a CPU, for the scripts' assertions
}
# On some processors, old OpenBLAS builds compute wrong results without these.
_ALWAYS_PASSED = re.compile(r"OPENBLAS_(CORETYPE|L2_SIZE)")
_PROXIES_AND_CERTIFICATES = (
    r"(?i:(https?|all|no)_proxy)|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE"
)
_HUB_SETTINGS = [library.hub.settings for library in LIBRARIES if library.hub]
_PASSED_FOR_NETWORK = re.compile("|".join([_PROXIES_AND_CERTIFICATES, *_HUB_SETTINGS]))


def for_job(job: Job) -> dict[str, str]:
    passed = {
        name: value
        for name, value in os.environ.items()
        if _ALWAYS_PASSED.fullmatch(name)
        or (job.on_gpu and name == "CUDA_VISIBLE_DEVICES")
        or (job.case.needs("network") and _PASSED_FOR_NETWORK.fullmatch(name))
    }
    of_device = dict(_ON_GPU if job.on_gpu else _ON_CPU)
    for library in LIBRARIES:
        if library.gpu:
            of_device |= library.gpu.variables if job.on_gpu else library.gpu.on_cpu
    return _FIXED | of_device | passed | job.variables


def to_start(installation: Installation, other_programs: str) -> dict[str, str]:
    python = installation.python
    # The base interpreter's folder has a locked environment's compiler.
    settings = {"PATH": search_path(python.parent, python.resolve().parent, other_programs)}
    if installation.user_base:
        settings["PYTHONUSERBASE"] = installation.user_base
    return settings


def search_path(*folders: Path | str | None) -> str:
    return os.pathsep.join(str(folder) for folder in folders if folder)


def mention_ignored() -> None:
    """Whoever chose a back end in their shell would take the result for that back end's."""
    for back_ends in BACK_ENDS.values():
        name, usual = back_ends.variable, back_ends.names[0]
        if (os.environ.get(name) or usual) != usual:
            progress.say(
                f"Your {name} is ignored, since each environment has its own back end. "
                "Choose one with `--env`; `errdiff env list` shows them."
            )


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    """The credentials in proxy and hub addresses, which must not reach a report."""
    secrets = []
    for name, value in variables.items():
        if _PASSED_FOR_NETWORK.fullmatch(name) and "@" in value:
            address = urlsplit(value if "://" in value else f"//{value}")
            secrets.append(address.password or address.username or "")
    return [secret for secret in secrets if secret]
