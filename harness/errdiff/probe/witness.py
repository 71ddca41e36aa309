"""Inside the script's process: record an uncaught exception, and dump the stack on demand.

Imports only what is built into the interpreter, so that the script finds it as good as fresh.
"""

import atexit
import faulthandler
import marshal
import os
import sys
from _signal import SIGUSR2  # type: ignore[import-not-found]

from . import CHAIN_LIMIT, FRAME_LIMIT, MESSAGE_LIMIT, cut_notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, List, Tuple

DUMP_SIGNAL: int = SIGUSR2
EXCEPTION_FILE = "exception"
STACK_FILE = "stack"


class Witness:
    def __init__(self, root: str) -> None:
        self._root = root
        self._pid = 0
        self.recorded = False
        self._previous_hook = sys.excepthook
        sys.excepthook = self._hook
        atexit.register(self.record)  # for a script that replaces the hook

    def watch_this_process(self) -> None:
        self._pid = os.getpid()
        path = os.path.join(self._root, STACK_FILE)
        stack = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        faulthandler.enable(stack)
        faulthandler.register(DUMP_SIGNAL, stack)

    def _hook(self, *exception: "Any") -> None:
        try:
            self.record()
        finally:
            self._previous_hook(*exception)

    def record(self) -> None:
        # CPython sets `last_value` only for an exception that really ended the script.
        error = getattr(sys, "last_value", None)
        if error is None or self.recorded or os.getpid() != self._pid:
            return
        self.recorded = True
        path = os.path.join(self._root, EXCEPTION_FILE)
        with open(path + ".tmp", "wb") as file:
            marshal.dump({"exceptions": chain_of(error), "roots": _import_roots()}, file)
        os.replace(path + ".tmp", path)


def chain_of(error: BaseException) -> "List[Dict[str, Any]]":
    """The exception, then its causes, contexts and members, each once."""
    records: "List[Dict[str, Any]]" = []
    seen = set()
    pending: "List[Tuple[Any, str, bool]]" = [(error, "raised", False)]
    while pending and len(records) < CHAIN_LIMIT:
        current, relation, hidden = pending.pop(0)
        if current is None or id(current) in seen:
            continue
        seen.add(id(current))
        records.append(dict(_describe(current), relation=relation, hidden=hidden))
        if any(base.__name__ == "BaseExceptionGroup" for base in type(current).__mro__):
            pending += [(member, "member", hidden) for member in current.exceptions]
        pending.append((current.__cause__, "cause", hidden))
        pending.append((current.__context__, "context", hidden or current.__suppress_context__))
    return records


def _describe(error: BaseException) -> "Dict[str, Any]":
    kind = type(error)
    module = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    notes = vars(error).get("__notes__")
    return {
        "type": module + kind.__qualname__,
        "message": _text(error),
        "notes": [_text(note) for note in notes[:CHAIN_LIMIT]] if isinstance(notes, list) else [],
        "frames": _frames(error),
    }


def _text(value: object) -> str:
    try:
        text = "".join([str(value)])  # a plain str, whatever subclass came back
    except BaseException:
        return "<exception str() failed>"
    if len(text) > MESSAGE_LIMIT:
        half = MESSAGE_LIMIT // 2
        text = text[:half] + cut_notice(len(text) - 2 * half, "characters") + text[-half:]
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _frames(error: BaseException) -> "List[Dict[str, Any]]":
    frames = []
    entry = error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        frames.append((code.co_filename, entry.tb_lineno or 0, code.co_name))
        entry = entry.tb_next
    if isinstance(error, SyntaxError) and error.filename and isinstance(error.lineno, int):
        frames.append((error.filename, error.lineno, "<module>"))
    del frames[FRAME_LIMIT // 2 : -FRAME_LIMIT // 2]
    return [{"file": _text(file), "line": line, "function": name} for file, line, name in frames]


def _import_roots() -> "List[str]":
    """The folders that hold the imported packages. An editable install's isn't on sys.path."""
    roots = set()
    for name, module in list(sys.modules.items()):
        # Only plain modules: a lazy one would load at the first touch.
        if "." not in name and type(module) is type(sys):
            file = vars(module).get("__file__")
            if isinstance(file, str) and file.endswith(os.path.join(name, "__init__.py")):
                roots.add(os.path.dirname(os.path.dirname(file)))
    return sorted(roots)
