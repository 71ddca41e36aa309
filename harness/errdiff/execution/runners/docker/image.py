"""Images: tagged by content, built on first use. The recipe is in docker/."""

import hashlib
import io
import os
import re
import tarfile
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import IO

import docker
import msgspec
from docker.errors import APIError, ImageNotFound

from errdiff.envs.install import store
from errdiff.envs.install.installer import InstallerError, without_credentials
from errdiff.envs.spec import Lock
from errdiff.execution.runners.docker import engine
from errdiff.support import paths, progress
from errdiff.support.errors import UnavailableError

_BASES = {
    False: ("ERRDIFF_BASE_IMAGE", "debian:bookworm-slim"),
    True: ("ERRDIFF_CUDA_BASE_IMAGE", "nvidia/cuda:12.9.1-base-ubuntu24.04"),
}
# What `docker/install.py` imports. Of other packages, the image gets the versions that we have.
_INSTALLER_SOURCES = (
    "errdiff/*.py",
    *(f"errdiff/{package}/**/*.py" for package in ("support", "model", "libraries", "envs")),
)
_INSTALLER = ("filelock", "msgspec", "packaging", "platformdirs", "py-rattler", "uv")
_WHERE_FROM = re.compile(
    r"PIP_INDEX_URL|UV_DEFAULT_INDEX|UV_INDEX_URL|ERRDIFF_CONDA_MIRROR|(?i:(https?|no)_proxy)"
)
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")

Files = Mapping[str, bytes]
Folders = Mapping[str, Path]


def base(api: docker.APIClient, *, cuda: bool) -> str:
    """The id of the base image, pulled if the engine lacks it."""
    setting, default = _BASES[cuda]
    name = os.environ.get(setting) or default
    try:
        if not exists(api, name):
            with progress.step(f"pulling {name}"):
                for event in api.pull(name, stream=True, decode=True, platform=engine.PLATFORM):
                    if "error" in event:
                        raise APIError(name, explanation=event["error"])
        return str(api.inspect_image(name)["Id"])
    except APIError as error:
        raise UnavailableError(
            f"The base image {name} can't be pulled ({error.explanation})",
            f"check the network, or set {setting} to a Debian or Ubuntu image that the engine has",
        ) from None


def ensure(api: docker.APIClient, name: str, lock: Lock, base_image: str) -> str:
    """The tag of the image that holds `lock` and the probe."""
    recipe = paths.shipped("docker")
    contents = {
        "Dockerfile": (recipe / "Dockerfile").read_bytes(),
        "install.py": (recipe / "install.py").read_bytes(),
        "lock.json": msgspec.json.encode(lock),
    }
    # As in the local cache, the lock says what an environment holds, whatever installs it.
    environment_tag = tag_for(name, base_image, contents)
    probe = {"Dockerfile": (recipe / "probe.Dockerfile").read_bytes()}
    probe |= _sources("probe/**/*.py", paths.PACKAGE)
    tag = tag_for(name, environment_tag, probe)
    if exists(api, tag):
        return tag

    with store.exclusive(paths.cache() / "images" / environment_tag.rpartition(":")[2], name):
        if not exists(api, environment_tag):
            for pattern in _INSTALLER_SOURCES:
                contents |= _sources(pattern, paths.PACKAGE.parent)
            arguments = {key: os.environ[key] for key in os.environ if _WHERE_FROM.fullmatch(key)}
            arguments["INSTALLER"] = " ".join(f"{p}=={version(p)}" for p in _INSTALLER)
            arguments |= {"BASE": base_image, "NAME": name}
            started = time.monotonic()
            with progress.step(f"{name}: building the image {environment_tag}"):
                build(api, name, environment_tag, contents, arguments)
            progress.say(f"{name}: image built in {time.monotonic() - started:.0f} s")
        if not exists(api, tag):
            build(api, name, tag, probe, {"ENVIRONMENT": environment_tag})
    return tag


def exists(api: docker.APIClient, image: str) -> bool:
    try:
        facts = api.inspect_image(image)
    except ImageNotFound:
        return False
    return f"{facts['Os']}/{facts['Architecture']}" == engine.PLATFORM


def _sources(pattern: str, top: Path) -> Files:
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in top.glob(pattern)}


def tag_for(name: str, parent: str, files: Files) -> str:
    repository = "-".join(re.findall(r"[a-z0-9]+(?:\.[a-z0-9]+)*", name.lower()[:100])) or "env"
    content = hashlib.sha256(parent.encode() + _archive(io.BytesIO(), files).read()).hexdigest()
    return f"errdiff/{repository}:{content[:12]}"


def _archive(buffer: IO[bytes], files: Files, folders: Folders | None = None) -> IO[bytes]:
    """`files` go in without times or owners, so that equal ones give equal bytes."""
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for name, folder in (folders or {}).items():
            archive.add(folder, name)
    buffer.seek(0)
    return buffer


def build(
    api: docker.APIClient,
    name: str,
    tag: str,
    files: Files,
    arguments: dict[str, str],
    folders: Folders | None = None,
) -> None:
    with tempfile.TemporaryFile() as context:
        events = api.build(
            fileobj=_archive(context, files, folders),
            custom_context=True,
            tag=tag,
            buildargs=arguments,
            network_mode=engine.network(),
            platform=engine.PLATFORM,
            rm=True,
            forcerm=True,
            decode=True,
        )
        _follow(events, name)


def _follow(events: Iterable[dict[str, str]], name: str) -> None:
    last_words: deque[str] = deque(maxlen=2)
    for event in events:
        text = without_credentials(_COLOURS.sub("", event.get("stream", "")))
        for line in filter(None, text.splitlines()):
            if line.startswith(f"{name}: "):  # the installer's own progress
                progress.say(line)
            elif line.startswith("Step "):
                last_words.clear()
            elif not re.match(r" ?--->|Removing intermediate", line):
                last_words.append(line.strip())
        if "error" in event:
            cause = " ".join(last_words) if "returned a non-zero" in event["error"] else ""
            raise InstallerError(
                f"The image of {name} can't be built",
                (cause or event["error"])[:600],
                "check the engine's network (ERRDIFF_DOCKER_NETWORK) and free space",
            )
