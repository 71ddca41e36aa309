"""Run while an overlay's image is built: exchange the packages that `overlay.json` names."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def exchange() -> None:
    overlay = json.loads((HERE / "overlay.json").read_bytes())
    [packages] = Path("/opt/errdiff/envs").glob("*/lib/python*/site-packages")
    python = packages.parents[2] / "bin" / "python"
    if overlay["removed"]:
        uninstall = [sys.executable, "-m", "uv", "pip", "uninstall", "--no-cache", "--python"]
        subprocess.run([*uninstall, str(python), *overlay["removed"]], check=True)
    for layer in overlay["layers"]:
        shutil.copytree(HERE / layer, packages, dirs_exist_ok=True)
    # Scripts can't write bytecode here. Some packages ship files that don't compile.
    subprocess.run([python, "-I", "-m", "compileall", "-qq", "-j0", packages], check=False)
    shutil.rmtree(HERE)


if __name__ == "__main__":
    exchange()
