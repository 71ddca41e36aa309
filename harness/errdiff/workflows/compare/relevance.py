"""Which cases of the corpus can't tell anything of a library."""

import sys
from collections.abc import Sequence

from packaging.requirements import Requirement

from errdiff.corpus.case import Case
from errdiff.libraries import BACK_ENDS, BY_DISTRIBUTION, BY_MODULE
from errdiff.libraries.names import main_name
from errdiff.workflows.compare.sides import Side


def relevant(cases: Sequence[Case], sides: Sequence[Side]) -> list[Case]:
    """An environment holds several libraries, and PyTorch's own cases never touch transformers."""
    names = {main_name(s.content.name) if isinstance(s.content, Requirement) else "" for s in sides}
    if not names <= BY_DISTRIBUTION.keys():
        return list(cases)
    return [case for case in cases if (used := _all_used(case)) is None or names & used]


def _all_used(case: Case) -> set[str] | None:
    """None if it imports something that errdiff doesn't know, which might use anything."""
    roots = case.imported() - {*sys.stdlib_module_names, "numpy"}
    if not roots or not roots <= BY_MODULE.keys():
        return None
    used = {*case.libraries, *(name for root in roots for name in BY_MODULE[root].distributions)}
    for name in used & BY_DISTRIBUTION.keys():
        library = BY_DISTRIBUTION[name]
        below = BACK_ENDS[name].names if name in BACK_ENDS else ()
        used |= {*library.bundles, *library.optional, *below}
    return used
