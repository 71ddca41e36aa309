"""How one run of a script ended, as the probe saw it."""

from typing import Literal

from msgspec import Struct

Outcome = Literal["raises", "passes", "crashes", "hangs"]


class Frame(Struct, frozen=True):
    file: str = ""
    line: int = 0
    function: str = ""
    code: str = ""


class Raised(Struct, frozen=True, omit_defaults=True):
    type: str = ""
    message: str = ""
    notes: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()  # outermost first
    relation: str = "raised"  # or, to an earlier exception: "cause", "context", "member"
    hidden: bool = False  # by `raise ... from`, so the user doesn't see it


class Observation(Struct, frozen=True, omit_defaults=True):
    outcome: Outcome | None = None
    exceptions: tuple[Raised, ...] = ()  # the uncaught one first
    stack: tuple[Frame, ...] = ()  # the main thread at a crash or a hang
    stdout: str = ""
    stderr: str = ""
    exit_status: int | None = None
    signal: str | None = None
    out_of_memory: bool = False
    seconds: float = 0.0
    forked: bool = False
    # The paths that normalising erases.
    script_path: str = ""
    scratch: str = ""
    import_roots: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    cache_roots: tuple[str, ...] = ()

    @property
    def script_lines(self) -> list[int]:
        """The script's own lines in the traceback or the stack dump, outermost first."""
        frames = self.exceptions[0].frames if self.exceptions else self.stack
        return [frame.line for frame in frames if frame.file == self.script_path]
