"""Putting the side's library where the checkout has its own, around the tests that lie inside it.

Links do that for whatever looks at files: pytest's import modes, a conftest that edits the import
path, a subprocess. Modules are still loaded from where they are installed, so that they keep their
bytecode, and their paths in messages.
"""

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any, Dict, List, Optional, Sequence, Set


def graft(copy: str, libraries: List[Dict[str, Any]], spare: List[str]) -> None:
    """`spare` are the files of the copy that give way to the library's own."""
    giving_way = {os.path.join(copy, name) for name in spare}
    parents = {}
    for library in libraries:
        parent = parents[library["name"]] = os.path.normpath(os.path.join(copy, library["parent"]))
        os.makedirs(parent, exist_ok=True)
        for place in library["places"]:
            _link(place, os.path.join(parent, os.path.basename(place)), giving_way)
    sys.meta_path.insert(0, _Finder(copy, parents))


def _link(source: str, target: str, giving_way: Set[str]) -> None:
    if target in giving_way:
        os.unlink(target)
    if not os.path.lexists(target):
        os.symlink(source, target)
    elif os.path.isdir(source) and os.path.isdir(target) and not os.path.islink(target):
        for name in set(os.listdir(source)) - {"__pycache__"}:
            _link(os.path.join(source, name), os.path.join(target, name), giving_way)


class _Finder:
    def __init__(self, copy: str, parents: Dict[str, str]) -> None:
        self._copy = copy + os.sep
        self._parents = parents

    def find_spec(
        self, name: str, path: Optional[Sequence[str]] = None, target: object = None
    ) -> Optional[ModuleSpec]:
        parent = self._parents.get(name.partition(".")[0])
        spec = PathFinder.find_spec(name, path or [parent]) if parent else None
        if spec is None or not spec.has_location or not spec.origin:
            return None
        origin = os.path.realpath(spec.origin)
        if origin.startswith(self._copy):  # one of the tests' own
            return spec
        folders = spec.submodule_search_locations
        if folders:  # one that holds tests is no link, and stays
            folders = [os.path.realpath(folder) for folder in folders]
        return importlib.util.spec_from_file_location(
            name, origin, submodule_search_locations=folders
        )
