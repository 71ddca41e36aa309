"""Linting many files: on several cores, and with a newer Python for those that need one."""

import os
import pickle
import subprocess
import sys
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from errdiff.messages.lint.defect import Linted
from errdiff.messages.lint.linter import SourceFile, lint_files

# With fewer, starting a process and parsing shared modules again costs more than it saves.
_FILES_PER_WORKER = 150
# Last on the path, and with -I and -S, so that none of the environment's packages is imported.
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import answer; answer()"


def lint(
    files: Sequence[SourceFile],
    rules: Collection[str],
    newer_pythons: Iterable[Path] = (),
    workers: int | None = None,
) -> Linted:
    """In the order of files and lines."""
    count = max(1, min(workers or _cores(), len(files) // _FILES_PER_WORKER))
    own, *others = [files[start::count] for start in range(count)]
    with ThreadPoolExecutor(count) as threads:
        asked = [threads.submit(_ask, Path(sys.executable), share, rules) for share in others]
        parts = [lint_files(own, rules)]
        parts += [a.result() or lint_files(s, rules) for a, s in zip(asked, others, strict=True)]
    defects = [defect for part in parts for defect in part.defects]
    unread = {each.file: each for part in parts for each in part.unread}

    for python in newer_pythons if unread else ():
        if again := _ask(python, [file for file in files if file.label in unread], rules):
            defects += again.defects
            unread = {each.file: each for each in again.unread}
            break
    defects.sort(key=lambda defect: (defect.file, defect.line, defect.rule))
    return Linted(defects, [unread[file] for file in sorted(unread)], len(files) - len(unread))


def answer() -> None:
    files, rules = pickle.load(sys.stdin.buffer)
    linted = lint_files([SourceFile(label, Path(root), name) for label, root, name in files], rules)
    pickle.dump(linted, sys.stdout.buffer, protocol=5)


def _ask(python: Path, files: Sequence[SourceFile], rules: Collection[str]) -> Linted | None:
    """None if that Python doesn't work."""
    command = [str(python), "-I", "-S", "-B", "-c", _START, str(Path(__file__).parents[3])]
    # Paths are pickled differently by each version.
    question = [(file.label, str(file.root), file.name) for file in files], list(rules)
    try:
        finished = subprocess.run(command, input=pickle.dumps(question), capture_output=True)
        linted: Linted = pickle.loads(finished.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    return linted


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)
