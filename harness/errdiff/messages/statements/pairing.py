"""Telling which statement became which, and so which were added, removed and changed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from errdiff.messages.statements.likeness import Likeness, words_of
from errdiff.messages.statements.statement import ErrorStatement
from errdiff.messages.statements.values import lost_values, outline, same_condition, same_values

Status = Literal["added", "removed", "changed"]
_Key = Callable[[ErrorStatement], Hashable]  # None keeps a statement out of a round
_Test = Callable[[ErrorStatement, ErrorStatement], bool]

# The share of their words that makes two statements one, reworded.
_ALIKE_IN_A_FUNCTION = 0.45
_ALIKE_ANYWHERE = 0.72


@dataclass(frozen=True)
class StatementChange:
    old: ErrorStatement | None
    new: ErrorStatement | None
    lost: tuple[str, ...] = ()  # what a changed one no longer interpolates

    @property
    def status(self) -> Status:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def statement(self) -> ErrorStatement:
        """The new one, unless it was removed."""
        statement = self.new or self.old
        assert statement
        return statement


def changes_between(
    old: Iterable[ErrorStatement], new: Iterable[ErrorStatement]
) -> list[StatementChange]:
    """In the order of files and lines. Each round pairs what the surer ones before it left."""
    old, new = list(old), list(new)
    shared = {*map(_place, old)} & {*map(_place, new)}

    def is_one_sided(statement: ErrorStatement) -> bool:
        return _place(statement) not in shared

    pairing = _Pairing(old, new)
    pairing.by(lambda s: (_message(s), _place(s), s.values, s.condition))
    pairing.by(lambda s: (_message(s), _place(s), s.values))
    pairing.by(lambda s: (_message(s), _place(s)))

    pairing.by(lambda s: (_message(s), s.function, s.values))
    pairing.by(lambda s: (_message(s), s.function))
    pairing.folded()
    pairing.by(lambda s: (_message(s), s.file, _check(s)))
    # One `raise NotImplementedError` is like any other, so only its place identifies it.
    pairing.by(lambda s: (_message(s), s.values) if s.has_words else None)
    pairing.by(lambda s: _message(s) if s.has_words else None)

    pairing.by_likeness(lambda s: (_place(s), s.condition), _ALIKE_IN_A_FUNCTION)
    pairing.by_likeness(_place, _ALIKE_IN_A_FUNCTION)
    pairing.by(lambda s: (_place(s), s.condition))
    pairing.by_likeness(lambda s: s.has_words or None, _ALIKE_ANYWHERE)
    pairing.by(lambda s: (_place(s), _check(s)), only_if=same_condition)
    # A function was renamed, and its check reworded.
    pairing.by(lambda s: (s.file, s.kind, s.condition) if is_one_sided(s) and s.condition else None)
    return sorted(pairing.changes(), key=lambda c: (c.statement.file, c.statement.line))


class _Pairing:
    def __init__(self, old: Iterable[ErrorStatement], new: Iterable[ErrorStatement]) -> None:
        # By identity, since two statements on one line may be equal.
        self._old = {id(statement): statement for statement in old}
        self._new = {id(statement): statement for statement in new}
        self._likeness = Likeness(list(self._old.values()))
        self._changed: list[StatementChange] = []
        for shared in self._old.keys() & self._new.keys():  # of a file that was read once for both
            del self._old[shared], self._new[shared]

    def by(self, key: _Key, only_if: _Test | None = None) -> None:
        for olds, news in self._groups(key):
            for old, new in zip(olds, news, strict=False):
                if only_if is None or only_if(old, new):
                    self._pair(old, new)

    def by_likeness(self, key: _Key, least: float) -> None:
        for olds, news in self._groups(key):
            for old, new in self._likeness.pairs(olds, news, least):
                if id(old) in self._old and id(new) in self._new and not _are_siblings(old, new):
                    self._pair(old, new)

    def folded(self) -> None:
        """Several copies went, and one came in another function: they now share a helper."""
        for olds, news in self._groups(lambda s: _message(s) if s.has_words else None):
            if len(news) == 1 and len(olds) > 1 and all(same_values(o, news[0]) for o in olds):
                for old in olds:
                    del self._old[id(old)]
                del self._new[id(news[0])]

    def changes(self) -> Iterator[StatementChange]:
        yield from self._changed
        yield from (StatementChange(old, None) for old in self._old.values())
        yield from (StatementChange(None, new) for new in self._new.values())

    def _pair(self, old: ErrorStatement, new: ErrorStatement) -> None:
        del self._old[id(old)], self._new[id(new)]
        if _message(old) != _message(new) or not same_values(old, new):
            self._changed.append(StatementChange(old, new, lost_values(old, new)))

    def _groups(self, key: _Key) -> list[tuple[list[ErrorStatement], list[ErrorStatement]]]:
        groups: dict[Hashable, tuple[list[ErrorStatement], list[ErrorStatement]]]
        groups = defaultdict(lambda: ([], []))
        for side, statements in enumerate([self._old, self._new]):
            for statement in statements.values():
                groups[key(statement)][side].append(statement)
        return [group for name, group in groups.items() if name is not None and all(group)]


def _message(statement: ErrorStatement) -> Hashable:
    return statement.kind, statement.exception, statement.template


def _place(statement: ErrorStatement) -> Hashable:
    return statement.file, statement.function


def _check(statement: ErrorStatement) -> str:
    return outline(statement.condition)[0]


def _are_siblings(old: ErrorStatement, new: ErrorStatement) -> bool:
    """Each names its own function, as in "`sort` isn't supported" and "`tile` isn't supported"."""
    old_words, new_words = words_of(old), words_of(new)
    old_names, new_names = (set(s.function.lower().split(".")) for s in (old, new))
    return bool(
        (old_names - new_names) & (old_words - new_words)
        and (new_names - old_names) & (new_words - old_words)
    )
