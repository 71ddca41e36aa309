"""A commit without a build: another commit's installed files, with the differences laid over."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from msgspec.structs import replace

from errdiff.envs.environment import Layer
from errdiff.envs.install import store
from errdiff.support import git, paths
from errdiff.support.files import link_or_copy
from errdiff.support.hashing import digest

_BUILD_FILES = (".build", ".cfg", ".in", ".py", ".toml")  # at the top of a project
_TEST_SETUP = ("\tconftest.py", "\tnoxfile.py")  # a tab comes before the name in git's listing


def recipe_of(checkout: Path, commit: str) -> frozenset[str]:
    """Commits with the same one are built in the same way."""
    entries = git.text(checkout, "ls-tree", "-z", commit).split("\0")
    return frozenset(
        each for each in entries if each.endswith(_BUILD_FILES) and not each.endswith(_TEST_SETUP)
    )


@dataclass(frozen=True)
class _Edit:
    file: PurePath  # as installed
    old: str | None  # git's names for the contents
    new: str | None


@dataclass(frozen=True)
class Build:
    checkout: Path
    commit: str
    layer: Layer

    def patched_to(self, commit: str) -> Layer | None:
        """None if the commit changes a file that the build doesn't install as it is."""
        installed = self._installed
        edits = [edit for edit in self._edits(commit) if edit.file in installed or not edit.old]
        if not self._places or any(installed.get(edit.file) != edit.old for edit in edits):
            return None
        changes = [(str(edit.file), edit.new) for edit in edits]
        folder = paths.cache() / "layers" / digest([self.layer.folder.name, changes], 32)
        store.ensure(folder, commit, lambda downloads: self._fill(folder, edits))
        return replace(self.layer, folder=folder)

    def _fill(self, folder: Path, edits: list[_Edit]) -> None:
        """Links keep their times, so the bytecode of what stays is still good."""
        unwanted = shutil.ignore_patterns(store.MANIFEST)
        shutil.copytree(self.layer.folder, folder, copy_function=link_or_copy, ignore=unwanted)
        contents = git.blobs(self.checkout, [edit.new for edit in edits if edit.new])
        for edit in edits:
            path = folder / edit.file
            for stale in [path, *path.parent.glob(f"__pycache__/{path.stem}.*")]:
                stale.unlink(missing_ok=True)
            if edit.new:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents[edit.new])

    def _edits(self, commit: str) -> Iterator[_Edit]:
        listing = git.text(
            self.checkout, "diff-tree", "-r", "-z", "--relative", self.commit, commit
        )
        fields = listing.split("\0")
        for summary, name in zip(fields[::2], fields[1::2], strict=False):
            old, new = (blob if blob.strip("0") else None for blob in summary.split()[2:4])
            path = PurePath(name)
            if home := next((parent for parent in path.parents if parent in self._places), None):
                yield _Edit(self._places[home] / path.relative_to(home), old, new)

    @cached_property
    def _installed(self) -> dict[PurePath, str]:
        top = self.layer.folder
        files = [path for path in top.rglob("*") if path.is_file() and path.suffix != ".pyc"]
        command = "hash-object", "--no-filters", "--stdin-paths"
        blobs = git.text(self.checkout, *command, stdin="".join(f"{path}\n" for path in files))
        return dict(zip((path.relative_to(top) for path in files), blobs.split(), strict=True))

    @cached_property
    def _places(self) -> dict[PurePath, PurePath]:
        """Where the build puts each folder of the checkout, as its modules' contents show."""
        entries = git.text(self.checkout, "ls-tree", "-rz", self.commit).split("\0")
        rows = [entry.split(maxsplit=3) for entry in entries if entry.endswith(".py")]
        counts = Counter(blob for _, _, blob, _ in rows) + Counter(self._installed.values())
        sources = {blob: PurePath(name) for _, _, blob, name in rows}
        return {
            sources[blob].parent: file.parent
            for file, blob in self._installed.items()
            if blob in sources and counts[blob] == 2  # once on each side
        }
