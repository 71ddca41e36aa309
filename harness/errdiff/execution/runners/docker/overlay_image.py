"""An overlay's image: its base's, with the packages exchanged."""

import docker
import msgspec

from errdiff.envs.environment import Overlay
from errdiff.envs.install import store
from errdiff.execution.runners.docker import image
from errdiff.support import paths, progress


def ensure_overlay(api: docker.APIClient, overlay: Overlay, base_tag: str) -> str:
    if not (overlay.layers or overlay.removed):
        return base_tag
    recipe = paths.shipped("docker")
    names = [layer.folder.name for layer in overlay.layers]
    files = {
        "Dockerfile": (recipe / "overlay.Dockerfile").read_bytes(),
        "overlay.py": (recipe / "overlay.py").read_bytes(),
        "overlay.json": msgspec.json.encode({"removed": overlay.removed, "layers": names}),
    }
    tag = image.tag_for("overlay", base_tag, files)
    with store.exclusive(paths.cache() / "images" / tag.rpartition(":")[2], overlay.name):
        if not image.exists(api, tag):
            folders = {layer.folder.name: layer.folder for layer in overlay.layers}
            with progress.step(f"{overlay.name}: building the image {tag}"):
                image.build(api, overlay.name, tag, files, {"ENVIRONMENT": base_tag}, folders)
    return tag
