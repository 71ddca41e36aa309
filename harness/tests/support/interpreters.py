"""Virtual environments of a user's own."""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

from packaging.requirements import Requirement


def interpreter_with(folder, source, name="toy", version="0.1", python=None):
    """It holds one package, which no index has."""
    subprocess.run([python or sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / name).mkdir()
    (packages / name / "__init__.py").write_text(source)
    (packages / f"{name}-{version}.dist-info").mkdir()
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    (packages / f"{name}-{version}.dist-info" / "METADATA").write_text(metadata)
    return folder / "bin" / "python"


def lend(python, *names):
    """Give it some of the packages that these tests have, with all that they need."""
    [packages] = Path(python).parents[1].glob("lib/*/site-packages")
    for distribution in map(importlib.metadata.distribution, names):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(distribution.locate_file(top))
        needed = map(Requirement, distribution.requires or ())
        lend(python, *(r.name for r in needed if not r.marker or r.marker.evaluate({"extra": ""})))
