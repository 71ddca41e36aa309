"""Inside the script's process: note which stretches of its output are no remarks to its user.

Those are what libraries print as they are imported, and the traceback of the uncaught exception.
"""

import os
import sys
from _thread import get_ident

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, List, Optional

ASIDES_FILE = "asides"  # lines of: kind, stream, first byte, last byte + 1
STREAMS = ("stdout", "stderr")


class Asides:
    def __init__(self, root: str) -> None:
        self._root = root
        self._owner = os.getpid(), get_ident()
        self._outermost_import: "Optional[object]" = None
        self._before_import: "List[int]" = []

    def sizes(self) -> "List[int]":
        try:
            return [os.path.getsize(os.path.join(self._root, stream)) for stream in STREAMS]
        except OSError:  # the script has removed them
            return []

    def note(self, kind: str, earlier_sizes: "List[int]") -> None:
        for stream, start, end in zip(STREAMS, earlier_sizes, self.sizes()):
            if end > start and self._is_owner():
                with open(os.path.join(self._root, ASIDES_FILE), "ab") as file:
                    file.write(f"{kind} {stream} {start} {end}\n".encode())

    def follow_imports(self) -> None:
        """By the lock that each import holds. A wrapper would put a frame of ours under it."""
        lock = vars(sys.modules["_frozen_importlib"])["_ModuleLockManager"]
        enter, leave = lock.__enter__, lock.__exit__

        def entering(manager: "Any") -> None:
            enter(manager)
            is_outermost = self._outermost_import is None and self._is_owner()
            if is_outermost and not self._is_users_own(manager._name):
                self._outermost_import, self._before_import = manager, self.sizes()

        def leaving(manager: "Any", kind: "Optional[type]", *rest: object) -> None:
            if manager is self._outermost_import:
                self._outermost_import = None
                # An import that fails in any other way may have said why.
                if kind is None or issubclass(kind, ImportError):
                    self.note("import", self._before_import)
            leave(manager, kind, *rest)

        lock.__enter__, lock.__exit__ = entering, leaving

    def _is_owner(self) -> bool:
        return self._owner == (os.getpid(), get_ident())

    def _is_users_own(self, module: str) -> bool:
        path = os.path.join(self._root, "work", module.partition(".")[0])
        return os.path.exists(path + ".py") or os.path.exists(os.path.join(path, "__init__.py"))
