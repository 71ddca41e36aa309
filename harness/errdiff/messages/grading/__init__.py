"""Whether a message is provably worse or better, or else what a user would notice of it.

The proofs are listed in docs/grading.md. No rule here weighs prose.
"""

from errdiff.messages.grading.notices import noticed
from errdiff.messages.grading.proofs import Known, LostValues, losses
from errdiff.messages.grading.reasons import Gain, Harmless, Reason
from errdiff.messages.grading.sides import Side


def reasons_for(old: Side, new: Side, known: Known) -> tuple[Reason, ...]:
    undone = (proof for proof in losses(new, old, known.reversed()) if proof.explain_mended())
    if proved := (*losses(old, new, known), *map(Gain, undone)):
        # A clue says better what those values were for.
        return tuple(sorted(dict.fromkeys(proved), key=_is_afterthought))
    if new.result.accepted and not old.result.accepted:
        return (Harmless("the library now takes this code, as its case allows"),)
    if notices := tuple(dict.fromkeys(noticed(old, new, known))):
        return tuple(sorted(notices, key=lambda notice: not notice.is_loss))
    return (Harmless("it says all that it said"),)


def _is_afterthought(reason: Reason) -> tuple[bool, bool]:
    proof = reason.undone if isinstance(reason, Gain) else reason
    return isinstance(reason, Gain), isinstance(proof, LostValues)
