"""All libraries' habits of wording, as one. A message doesn't say whose it is."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from errdiff.libraries import LIBRARIES

T = TypeVar("T")


def _merged(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


_ALL = [library.wording for library in LIBRARIES]

NOISE = _merged(wording.noise for wording in _ALL)
CHATTER = _merged(wording.chatter for wording in _ALL)
DEPRECATIONS = _merged(wording.deprecations for wording in _ALL)
WRAPPERS = _merged(wording.wrappers for wording in _ALL)
PREFIXES = _merged(wording.prefixes for wording in _ALL)
BOOKKEEPING = _merged(wording.bookkeeping for wording in _ALL)
WORKINGS = _merged(wording.workings for wording in _ALL)
DTYPE_NAMES = _merged(wording.dtype_names.items() for wording in _ALL)
NAMED_AFTER_CLASS = _merged(wording.named_after_class for wording in _ALL)
