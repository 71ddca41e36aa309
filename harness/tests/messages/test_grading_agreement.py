"""The rules against model-labelled changes: real ones, known boundaries, and hard examples."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from real_changes import CHANGES, HELD_OUT

from errdiff.messages.grading import grade
from errdiff.model.facts import CaseFacts
from errdiff.model.result import Diagnostic, RaiseSite
from errdiff.render.reasons import reasons_of

DATA = Path(__file__).parents[1] / "data"
HARMLESS, BAD = ("better", "neutral"), ("worse", "mixed")


def tally(changes, with_frames=True):
    """By the rows of the table in docs/grading.md."""
    pairs = Counter((change.label, change.graded(with_frames).grade) for change in changes)
    return {
        "Agreement": sum(pairs[label, label] for label in (*HARMLESS, *BAD)),
        "Opposite grades": pairs["worse", "better"] + pairs["better", "worse"],
        "Harmless changes that fail": sum(pairs[one, two] for one in HARMLESS for two in BAD),
        "Bad changes that fail": sum(pairs[one, two] for one in BAD for two in BAD),
    }


# The file begins with plain mistakes in short scripts. Gains elsewhere must not hide a loss there.
PLAIN_MISTAKES = 365


@pytest.mark.parametrize(
    ("count", "with_frames", "agreed", "opposite", "false_alarms", "caught"),
    [
        (PLAIN_MISTAKES, True, 317, 0, 7, 29),
        (PLAIN_MISTAKES, False, 318, 1, 8, 26),
        (len(CHANGES), True, 1466, 23, 73, 120),
        (len(CHANGES), False, 1432, 22, 73, 103),
    ],
)
def test_agreement_on_real_changes_does_not_fall(
    count, with_frames, agreed, opposite, false_alarms, caught
):
    found = tally(CHANGES[:count], with_frames)
    assert found["Agreement"] >= agreed, found
    assert found["Opposite grades"] <= opposite, found
    assert found["Harmless changes that fail"] <= false_alarms, found
    assert found["Bad changes that fail"] >= caught, found


def test_the_manual_gives_the_true_held_out_figures():
    manual = (DATA.parents[2] / "docs" / "grading.md").read_text("utf-8")
    of_mistakes, of_tests = map(tally, HELD_OUT)
    for row in of_mistakes:
        assert re.search(rf"\| {row} \| {of_mistakes[row]} [^|]*\| {of_tests[row]} ", manual), row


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
