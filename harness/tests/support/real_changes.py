"""Real changes between releases. Their labels are model-labelled; docs/grading.md has the method.

Each side is a diagnostic, with the number of its `frames`, and the `path` of its traceback: the
file where it enters each package, and the file and the code at which it ends. Where a library's
own test made the mistake, `code` is only a list of the names and literals in its statement.
"""

import json
from pathlib import Path
from typing import NamedTuple

import msgspec

from errdiff.messages.changes import change_between
from errdiff.model.facts import CaseFacts
from errdiff.model.observation import Frame, Observation, Raised
from errdiff.model.result import Result

DATA = Path(__file__).parents[1] / "data"


class RealChange(NamedTuple):
    id: str
    label: str
    code: str
    old: dict
    new: dict

    def reversed(self):
        label = {"better": "worse", "worse": "better"}.get(self.label, self.label)
        return self._replace(label=label, old=self.new, new=self.old)

    def graded(self, with_frames=True):
        """As a lone script, so without clues."""
        old, new = (_result(side, with_frames) for side in (self.old, self.new))
        case = CaseFacts(id="broken.py", code=self.code, lone=True)
        return change_between(old, new, case, ("old", "new"))


def _result(side, with_frames):
    fields = {"case": "broken.py", "env": "e", "script": "broken", **side}
    result = msgspec.convert(fields, Result)
    if not with_frames:
        return msgspec.structs.replace(result, frames=None)
    frames = tuple(Frame(file=file, code=code) for file, code in side["path"])
    raw = Observation(
        exceptions=(Raised(frames=frames),), script_path="broken.py", import_roots=("<lib>",)
    )
    return msgspec.structs.replace(result, raw=raw)


def _read(name):
    return [RealChange(**json.loads(line)) for line in (DATA / name).read_bytes().splitlines()]


CHANGES = _read("changes.jsonl")
# Never write a rule with one of these in view: they give the figures in the manual.
HELD_OUT = _read("held_out_mistakes.jsonl"), _read("held_out_changes.jsonl")
