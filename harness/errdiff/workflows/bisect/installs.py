"""The environment of each commit. Few are built; the others are patched from one that is."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace
from packaging.requirements import Requirement

from errdiff.corpus.case import Case
from errdiff.envs.environment import Interpreter, Locked, Overlay
from errdiff.envs.install.installable import installable
from errdiff.envs.install.installer import InstallerError
from errdiff.envs.install.overlay import lay_over
from errdiff.envs.install.patching import Build, recipe_of
from errdiff.libraries.names import main_name
from errdiff.model.finding import Finding, finding
from errdiff.support.errors import UsageError
from errdiff.workflows.bisect.bisection import SHORT_HASH
from errdiff.workflows.compare.bases import environments_for
from errdiff.workflows.compare.sides import Side


class Installs:
    def __init__(
        self,
        checkout: Path,
        ends: tuple[str, str],
        cases: Sequence[Case],
        base: Locked | Interpreter | None,
        extras: Sequence[Requirement],
    ) -> None:
        """The two ends are built at once, on the base that `compare` would give them."""
        self.checkout, self._extras = checkout, extras
        old, new = (Side(commit[:SHORT_HASH], self._wanted(commit), checkout) for commit in ends)
        assert isinstance(new.content, Requirement)
        self.package = main_name(new.content.name)
        self._known: dict[str, Overlay | Finding] = {}
        self._builds: dict[frozenset[str], tuple[Build, Overlay]] = {}  # by recipe
        self._patched_from: dict[str, str] = {}
        self._unpatchable: set[str] = set()
        self._doubts = 0
        found = environments_for((old, new), cases, base, extras, cases_are_named=True)
        for commit, overlay in zip(ends, found.both, strict=True):
            assert isinstance(overlay, Overlay)
            self._base = overlay.base
            self._known[commit] = self._noted(commit, overlay)

    def of(self, commit: str) -> Overlay | Finding:
        if commit not in self._known:
            self._known[commit] = self._patched(commit) or self._built(commit)
        return self._known[commit]

    def vouch_for(self, boundaries: Iterable[Sequence[str]]) -> bool:
        """Whether they can stand. If not, the commits that are in doubt are built from now on.

        Two patches of one build differ by their commits alone. Between two builds, the change may
        be one that no patch shows, such as one of compiled code, and lie anywhere.
        """
        doubted = {
            commit
            for sides in boundaries
            if len({self._patched_from.get(side, side) for side in sides}) > 1
            for commit in sides
            if commit in self._patched_from
        }
        # The first doubt costs a build for each side. A second one shows that patches mislead.
        self._doubts += bool(doubted)
        self._unpatchable |= doubted
        for commit in list(self._patched_from):
            if not self._may_patch(commit):
                del self._patched_from[commit], self._known[commit]
        return not doubted

    def _may_patch(self, commit: str) -> bool:
        return self._doubts < 2 and commit not in self._unpatchable

    def _patched(self, commit: str) -> Overlay | None:
        built = self._builds.get(recipe_of(self.checkout, commit))
        if not (built and self._may_patch(commit)):
            return None
        build, overlay = built
        if (layer := build.patched_to(commit)) is None:
            return None
        self._patched_from[commit] = build.commit
        in_front = layer, *(each for each in overlay.in_front if each != build.layer)
        return replace(overlay, name=f"{commit[:SHORT_HASH]}-patched", in_front=in_front)

    def _built(self, commit: str) -> Overlay | Finding:
        try:
            wanted = [self._wanted(commit), *self._extras]
            return self._noted(commit, lay_over(commit[:SHORT_HASH], self._base, wanted))
        except InstallerError as error:
            if error.is_outage:
                raise
            return finding("wont-install", complaint=error.complaint)
        except UsageError as error:
            return finding("wont-install", complaint=error.cause)

    def _noted(self, commit: str, overlay: Overlay) -> Overlay:
        for layer in overlay.layers:
            if self.package in map(main_name, layer.packages):
                build = Build(self.checkout, commit, layer)
                self._builds.setdefault(recipe_of(self.checkout, commit), (build, overlay))
        return overlay

    def _wanted(self, commit: str) -> Requirement:
        return installable(f"{self.checkout}@{commit}")
