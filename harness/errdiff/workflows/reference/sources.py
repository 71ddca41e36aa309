"""What the reference is made from. Nothing is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from errdiff.corpus import snapshots
from errdiff.corpus.discovery import default_corpus, find_cases
from errdiff.envs import catalog
from errdiff.model.run import Run
from errdiff.support.files import read_text
from errdiff.workflows.reference.history import History, build_history


@dataclass(frozen=True)
class Sources:
    history: History
    bisections: dict[str, str]  # the reports of `errdiff bisect`, by name
    bisections_folder: Path


def load_sources(runs: Sequence[Run] = ()) -> Sources:
    corpus = [(case, snapshots.read_with_readings(case.path)) for case in find_cases()]
    history = build_history(corpus, [each.facts() for each in catalog.choose()], runs)
    folder = default_corpus().parent / "reports" / "regressions"
    bisections = {path.stem: read_text(path) for path in sorted(folder.glob("*.md"))}
    return Sources(history, bisections, folder)
