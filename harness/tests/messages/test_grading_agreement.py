"""The rules against model-labelled changes: real ones, known boundaries, and hard examples."""

import tomllib
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from real_changes import CHANGES

from errdiff.messages.grading import grade
from errdiff.messages.grading.origin import RaiseSite
from errdiff.model.facts import CaseFacts
from errdiff.model.result import Diagnostic
from errdiff.render.reasons import reasons_of

DATA = Path(__file__).parents[1] / "data"
HARMLESS, BAD = ("better", "neutral"), ("worse", "mixed")


@pytest.mark.parametrize("with_frames", [True, False])
def test_agreement_on_real_changes_does_not_fall(with_frames):
    pairs = Counter((change.label, change.graded(with_frames).grade) for change in CHANGES)

    def share(labels, grades):
        among = sum(count for (label, _), count in pairs.items() if label in labels)
        return sum(pairs[label, graded] for label in labels for graded in grades) / among

    assert sum(pairs[label, label] for label in (*HARMLESS, *BAD)) / len(CHANGES) >= 0.85
    assert share(HARMLESS, BAD) <= (0.03 if with_frames else 0.035)
    assert share(["worse"], BAD) >= (0.78 if with_frames else 0.76)
    assert pairs["worse", "better"] == 0
    assert pairs["better", "worse"] <= (0 if with_frames else 1)


def test_real_changes_are_graded_symmetrically():
    swapped = {"better": "worse", "worse": "better"}
    for change in CHANGES[::4]:
        forwards, backwards = change.graded(), change.reversed().graded()
        assert backwards.grade == swapped.get(forwards.grade, forwards.grade), change.id
        assert backwards.needs_review == forwards.needs_review, change.id


BOUNDARIES = {
    f"{script['name']}: {boundary['releases']}": (script["code"], boundary)
    for script in tomllib.loads((DATA / "boundaries.toml").read_text())["script"]
    for boundary in script["boundary"]
}


@pytest.mark.parametrize(("code", "boundary"), BOUNDARIES.values(), ids=BOUNDARIES)
def test_a_real_boundary_without_clues(code, boundary):
    old, new = (msgspec.convert(boundary[side], Diagnostic) for side in ("old", "new"))
    grading = grade(old, new, CaseFacts(id="broken.py", code=code, lone=True))
    assert grading.grade == boundary.get("graded", boundary["label"]), reasons_of(grading)


HARD = tomllib.loads((DATA / "hard_changes.toml").read_text("utf-8"))


@pytest.mark.parametrize("with_frames", [True, False])
@pytest.mark.parametrize("example", HARD.values(), ids=HARD)
def test_a_hard_change_gets_its_label_and_its_reason(example, with_frames):
    statement = example["statement"]
    old, new = (
        Diagnostic(outcome="raises", type=kind, message=message, statement=statement)
        for kind, message in (example[side].split(": ", 1) for side in ("old", "new"))
    )
    sites = tuple(
        RaiseSite(*example.get(side, ["library", "raise ValueError("])) if with_frames else None
        for side in ("old_site", "new_site")
    )
    grading = grade(old, new, CaseFacts(id="c", code=statement, lone=True), sites=sites)
    assert grading.grade == example["label"], reasons_of(grading)
    assert example["reason"] in reasons_of(grading)[0]
