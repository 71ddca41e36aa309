"""What a side's tests did, as it is kept in the cache of results."""

from typing import Literal

from msgspec import Struct

from errdiff.model.observation import Observation

Place = tuple[int, ...]  # the tests' lines that led to a block, then how often they had


class Trouble(Struct, frozen=True):
    """Why a test, a file or all of them didn't get to the end."""

    kind: Literal["skipped", "fails", "uncollectable", "crashes", "hangs", "unstarted"]
    words: str = ""

    @property
    def may_be_chance(self) -> bool:
        return self.kind in ("crashes", "hangs", "unstarted")


class BlockRun(Struct, frozen=True, kw_only=True):
    place: Place
    file: str  # below the project's root
    code: str  # of the function around it
    first_line: int  # of that
    observation: Observation
    is_expected: bool = False  # the exception is of a class that the test names
    warnings: tuple[str, ...] = ()
    reached: tuple[tuple[str, int], ...] = ()


class TestRun(Struct, frozen=True, kw_only=True):
    blocks: tuple[BlockRun, ...] = ()
    trouble: Trouble | None = None
    seconds: float = 0.0

    @property
    def may_be_chance(self) -> bool:
        return self.trouble is not None and self.trouble.may_be_chance


class FileRun(Struct, frozen=True, kw_only=True):
    tests: dict[str, TestRun] = {}  # by pytest's id
    troubles: dict[str, Trouble] = {}  # of the file, or of its classes

    @property
    def may_be_chance(self) -> bool:
        troubles = [*self.troubles.values(), *(test.trouble for test in self.tests.values())]
        return any(trouble and trouble.may_be_chance for trouble in troubles)


class SuiteRun(Struct, kw_only=True):
    files: dict[str, FileRun] = {}
    troubles: dict[str, Trouble] = {}  # of folders; under "", of the whole suite
    is_complete: bool = False

    @property
    def tests(self) -> dict[str, TestRun]:
        return {name: test for file in self.files.values() for name, test in file.tests.items()}
