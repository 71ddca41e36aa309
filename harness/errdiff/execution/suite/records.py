"""What pytest is asked to run, and what a side's tests were told."""

from typing import Literal

from msgspec import Struct, field

from errdiff.model.observation import Observation, Raised

# Every session's scratch folder is written so in its records, which then compare as they are.
SCRATCH = "/errdiff-scratch-0"
COPY = f"{SCRATCH}/work"
WHOLE_SUITE = ""  # in place of a file, where pytest didn't get to its end

Lines = tuple[tuple[str, int], ...]  # files, as below site-packages, and lines


class Choice(Struct, frozen=True, kw_only=True):
    """Which of the tests that pytest selects are run, and how. Tests go by their ids."""

    files: tuple[str, ...] | None = None  # no others are collected
    deadly: tuple[str, ...] = ()  # files that crash or hang as they are collected
    only: tuple[str, ...] | None = None
    leave: tuple[str, ...] = ()
    must: tuple[str, ...] = ()  # others that look for no message run only while there is time
    familiar: dict[str, str] | None = None  # digests, by id; any other test is new, and must run
    dull: tuple[str, ...] = ()  # these run only if they are new in that way
    docstrings: dict[str, str] = {}  # to run in place of the library's own, by doctest's names
    lenient: bool = False  # see `probe/suite/leniency.py`
    forgiven: tuple[str, ...] = ()


class Trouble(Struct, frozen=True):
    """Why a test, a file or all of them didn't get to the end."""

    kind: Literal[
        "skipped", "xfails", "fails", "uncollectable", "crashes", "hangs", "unstarted", "unwatched"
    ]
    words: str = ""

    @property
    def is_by_design(self) -> bool:
        return self.kind in ("skipped", "xfails")

    @property
    def is_death(self) -> bool:
        return self.kind in ("crashes", "hangs")


class Told(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One message. A warning or a logged line is written as an exception is."""

    kind: Literal["raised", "returned", "warned", "logged", "nothing"]  # the last ends a block
    exceptions: tuple[Raised, ...]  # the first one's frames begin with the test's
    place: str = ""  # the tests' lines that led to it
    span: tuple[int, int] = (0, 0)  # the lines of the test's innermost function
    block: str | None = None  # known only in a lenient run
    is_from_library: bool = False  # one of its frames shows that
    blames_library: bool = False  # a warning names one of its lines, and not the caller's
    is_expected: bool = False  # the test would object if its block were told nothing
    reached: Lines = ()  # since the message before

    @property
    def is_remark(self) -> bool:
        return self.kind in ("warned", "logged")


class TestRun(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    told: tuple[Told, ...] = ()
    trouble: Trouble | None = None
    failure: Told | None = None  # the exception that ended it, or its stack as it died
    is_cut: bool = False  # it was told more than is kept
    reached: Lines = ()  # since its last message
    seconds: float = 0.0

    @property
    def holds(self) -> bool:
        """It passes, or fails as it is marked to."""
        return self.trouble is None or self.trouble.kind == "xfails"


class SuiteRun(Struct, kw_only=True):
    digests: dict[str, str] = {}  # of each chosen test's source, by its id
    docstrings: dict[str, str] = {}
    tests: dict[str, TestRun] = {}
    left_out: set[str] = set()  # for time
    troubles: dict[str, Trouble] = {}  # of folders, files and classes
    strays: set[str] = set()  # files of the library that ran, and aren't this side's
    surroundings: Observation = field(default_factory=lambda: Observation(scratch=SCRATCH))

    def trouble_around(self, test: str) -> Trouble | None:
        """Why a test that the other side has may be missing here."""
        around = (node for node in self.troubles if is_within(test, node))
        return next(map(self.troubles.get, around), None)

    @property
    def reached(self) -> set[tuple[str, int]]:
        tests = self.tests.values()
        parts = [
            *(test.reached for test in tests),
            *(each.reached for t in tests for each in t.told),
        ]
        return {place for places in parts for place in places}


def file_of(node: str) -> str:
    return node.partition("::")[0]


def is_within(test: str, node: str) -> bool:
    return node in (WHOLE_SUITE, ".", test) or test.startswith((f"{node}/", f"{node}::"))
