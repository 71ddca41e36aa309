"""All the files of one edition."""

import os
from pathlib import Path

from errdiff.render.foreign_markdown import bisect_report
from errdiff.render.reference import edition, site
from errdiff.workflows.reference.sources import Sources


def reference_files(sources: Sources, folder: Path, form: str) -> dict[str, str]:
    """By path below `folder`, the front page first."""
    if form == "html":
        return site.pages(sources.history, sources.bisections)
    files = edition.pages(sources.history, sources.bisections)
    if os.path.realpath(folder / "regressions") != os.path.realpath(sources.bisections_folder):
        for name, report in sources.bisections.items():
            files[f"regressions/{name}.md"] = f"{edition.HEAD}\n\n{bisect_report(report)}"
    return files
