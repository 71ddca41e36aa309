"""The manual tells the truth about the tree."""

import re
from pathlib import Path

from errdiff.support import paths

TOP = Path(__file__).parents[3]


def test_the_architecture_lists_every_module_and_no_other():
    rows = re.findall(
        r"(?m)^\| `([\w/]+)` \|.*\| (`.*`) \|$", (TOP / "docs/architecture.md").read_text()
    )
    listed = {f"{package}/{name}" for package, names in rows for name in re.findall(r"\w+", names)}
    files = (path.relative_to(paths.PACKAGE) for path in paths.PACKAGE.rglob("[!_]*.py"))
    assert listed == {str(file.with_suffix("")) for file in files}
