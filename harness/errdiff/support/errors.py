"""The two ways a command fails without a verdict."""

from typing import Any


class ErrdiffError(Exception):
    """Reads as one sentence: the cause, then the cure."""

    exit_code: int

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}; {cure}.")
        self.cause = cause
        self.cure = cure

    def __reduce__(self) -> tuple[Any, ...]:
        # So that it crosses from a worker, whatever arguments a subclass takes.
        return ErrdiffError.__new__, (type(self), *self.args), vars(self)


class UsageError(ErrdiffError):
    """The call or a file is wrong, or nothing was selected."""

    exit_code = 2


class UnavailableError(ErrdiffError):
    """Something could not be run. Never a pass, and never a regression."""

    exit_code = 3
