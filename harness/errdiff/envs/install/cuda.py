"""Where an environment keeps its CUDA libraries."""

from pathlib import Path


def library_folders(python: Path) -> list[str]:
    """For LD_LIBRARY_PATH. Not every TensorFlow looks into NVIDIA's wheels, and none into conda."""
    conda = python.resolve().parents[1] / "lib"
    wheels = sorted(python.parents[1].glob("lib/python*/site-packages/nvidia/*/lib"))
    return [*map(str, wheels), *([str(conda)] if any(conda.glob("libcudart.so*")) else [])]
