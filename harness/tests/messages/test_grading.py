"""Each rule on messages that no case has, then all of them on real boundaries."""

import tomllib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errdiff.messages.grading import grade
from errdiff.messages.grading.endings import is_accident
from errdiff.model.facts import CaseFacts
from errdiff.model.result import Diagnostic
from errdiff.render.reasons import reasons_of

CODE = """\
class Tagger: pass
weights = make("word_table", trainable=1)
x = reshape(weights)  # mistake here
y = project(x)
fit(y, steps=9)
"""
CASE = CaseFacts(id="c", code=CODE, clues={"the cause": "too wide"})
SILENT = Diagnostic(outcome="passes")
WARNS = Diagnostic(outcome="passes", output=("a.py:1: UserWarning: odd",))
OPPOSITE = {"better": "worse", "worse": "better", "mixed": "mixed", "neutral": "neutral"}


def raises(message="Bad input.", kind="ValueError", **fields):
    return Diagnostic(outcome="raises", type=kind, message=message, **fields)


def at(statement, message="Bad input."):
    return raises(message, statement=statement)


PLAIN = raises()
WORSE = [
    (raises("The input is too wide."), PLAIN, "loses the clue “the cause”"),
    (raises(chain=("OSError: too wide",)), PLAIN, "loses the clue “the cause”"),
    (raises("Bad input of (None, 7)."), PLAIN, "loses the shape (None, 7)"),
    (raises("Bad input, 17 is over 12."), PLAIN, "loses the values 17, 12"),
    (raises("Bad 17.\nSizes: 17"), raises("Bad.\nSizes: 17"), "its first line loses the value 17"),
    (raises("Bad int32 input."), PLAIN, "loses the dtype int32"),
    (raises("Bad input for word_table."), PLAIN, "loses the user's name word_table"),
    (raises("Bad input for 'Tagger'."), PLAIN, "loses the user's name Tagger"),
    (raises("Bad input for `steps`."), PLAIN, "loses the argument steps"),
    (raises("Bad input with steps=many."), PLAIN, "loses the argument steps"),
    (raises("Bad input in argument 'axis'."), PLAIN, "loses the argument axis"),
    (raises("Bad input. Please flatten it."), PLAIN, "loses its remedy"),
    (raises("Use `flat` or `ravel`."), raises("Use `flat`."), "loses the suggestion ravel"),
    (raises('Bad input.\nFile "broken.py", line 3'), PLAIN, "no longer cites the user's line"),
    (PLAIN, raises("Bad input of rank %d."), "prints an unfilled template: %d"),
    (PLAIN, raises("Bad input {self.name}."), "prints an unfilled template: {self.name}"),
    (PLAIN, raises("Bad input at ''."), "prints an empty quotation: ''"),
    (PLAIN, raises("Bad input for layer 'None'."), "prints None as a name: layer 'None'"),
    (PLAIN, raises("Bad input <id>."), "prints a bare object id: <id>"),
    *(
        (PLAIN, raises(message, kind), f"becomes an accident inside the library ({kind})")
        for kind, message in [
            ("AttributeError", "'list' object has no attribute 'rank'"),
            ("KeyError", "'loss'"),
            ("UnboundLocalError", "cannot access local variable 'logs'"),
            ("AssertionError", ""),
            ("IndexError", "tuple index out of range"),
        ]
    ),
    (PLAIN, Diagnostic(outcome="crashes", message="killed"), "now crashes (killed)"),
    (PLAIN, Diagnostic(outcome="hangs"), "now hangs"),
    (PLAIN, SILENT, "the mistake goes silent"),
    (PLAIN, WARNS, "the mistake now draws only a warning"),
    (WARNS, SILENT, "the mistake goes silent"),
    (
        at("x = reshape(weights)"),
        at("y = project(x)"),
        "away from the mistake, from line 3 to line 4",
    ),
    (at("y = project(x)"), at("fit(y, steps=9)"), "away from the mistake, from line 4 to line 5"),
]
NEUTRAL = [
    (raises("It has no attribute 'steps'."), PLAIN),
    (raises("Bad input.\nCall arguments received: none"), PLAIN),
    (raises("Bad input.\nInputs strides: [(16, 8)]"), PLAIN),
    (raises("Bad input to Subtensor{:int64:}."), PLAIN),
    (raises("Bad kind=old, so you can retry."), raises("Bad kind, so you can retry.")),
    (PLAIN, raises("Bad input, id=<id>, {'object_id': <id>}.")),
    (raises("The input that you gave is, sadly, a bad one."), PLAIN),
    (PLAIN, raises(kind="TypeError")),
    (raises("Shapes (2, 3) differ."), raises("Shapes 2 x 3 differ.")),
    (raises("Wanted float32."), raises("Wanted DT_FLOAT.")),
    (raises("Bad 17."), raises("Bad 18.")),
    (raises("Bad input 0 at index 4."), PLAIN),
    (raises('Bad input.\n  File "<lib>/a.py", line N, in f\n    pad(x, 17)'), PLAIN),
    (PLAIN, raises("Bad input for Elemwise{add}, in % of it, or prefix=''.")),
    (PLAIN, raises("There is no such column in the table.", "KeyError")),
    (
        at("x.rank"),
        raises("'list' object has no attribute 'rank'", "AttributeError", statement="x.rank"),
    ),
    (Diagnostic(outcome="hangs"), Diagnostic(outcome="crashes")),
]


@pytest.mark.parametrize(("old", "new", "reason"), WORSE, ids=[row[2] for row in WORSE])
def test_a_loss_is_worse_and_its_reverse_better(old, new, reason):
    grading = grade(old, new, CASE)
    assert grading.grade == "worse"
    assert any(found.endswith(reason) for found in reasons_of(grading)), reasons_of(grading)
    assert grade(new, old, CASE).grade == "better"


@pytest.mark.parametrize(("old", "new"), NEUTRAL)
def test_without_evidence_a_change_is_neutral(old, new):
    grading = grade(old, new, CASE)
    assert (grading.grade, len(reasons_of(grading))) == ("neutral", 1), reasons_of(grading)


def test_a_clue_outweighs_a_general_fact_and_equals_make_mixed():
    grading = grade(raises("Bad input of (2, 7)."), raises("It is too wide."), CASE)
    assert (grading.grade, reasons_of(grading)) == (
        "better",
        ("gains the clue “the cause”", "also loses the shape (2, 7)"),
    )
    assert grade(raises("Bad (2, 7)."), raises("Bad int32."), CASE).grade == "mixed"
    assert grade(PLAIN, raises("It is too wide by %d."), CASE).grade == "mixed"


def test_code_that_the_library_now_rightly_takes_is_no_regression():
    telling = raises("It is too wide.")
    assert grade(telling, SILENT, CASE, new_accepted=True).grade == "neutral"
    assert grade(SILENT, telling, CASE, old_accepted=True).grade == "neutral"


def test_correct_code_that_starts_to_fail_is_worse():
    assert grade(SILENT, PLAIN, CASE, role="fixed").grade == "worse"
    assert grade(PLAIN, SILENT, CASE, role="fixed").grade == "better"
    assert grade(SILENT, WARNS, CASE, role="fixed").grade == "neutral"
    lone = CaseFacts(id="repro.py", code="fit()", lone=True)
    assert [grade(*sides, lone).grade for sides in [(SILENT, PLAIN), (PLAIN, SILENT)]] == [
        "worse"
    ] * 2
    marked = CaseFacts(id="repro.py", code=CODE, lone=True)
    assert grade(SILENT, PLAIN, marked).grade == "better"


diagnostics = st.sampled_from([side for row in [*WORSE, *NEUTRAL] for side in row[:2]])
messages = st.lists(diagnostics.map(lambda d: d.text) | st.text()).map(" ".join).map(raises)


@given(diagnostics | messages, diagnostics | messages)
def test_swapping_the_sides_swaps_better_and_worse(old, new):
    forwards, backwards = grade(old, new, CASE), grade(new, old, CASE)
    assert backwards.grade == OPPOSITE[forwards.grade]
    assert reasons_of(forwards)
    assert reasons_of(grade(old, old, CASE)) == ("nothing changed",)


@pytest.mark.parametrize(
    ("old", "new", "options", "reason"),
    [
        (PLAIN, raises("Poor input."), {}, "reworded, with no fact gained or lost"),
        (PLAIN, raises(kind="E"), {"new_accepted": True}, "ValueError becomes E, with no fact"),
        (PLAIN, at("elsewhere()"), {}, "another statement fails, with the same words"),
        (at("elsewhere()"), at("y = project(x)"), {}, "another statement fails"),
        (Diagnostic(outcome="crashes"), Diagnostic(outcome="hangs"), {}, "the script now hangs"),
        (PLAIN, SILENT, {"new_accepted": True}, "the library now takes this code"),
        (SILENT, PLAIN, {"old_accepted": True}, "the library no longer takes this code"),
        (WARNS, SILENT, {"old_accepted": True}, "it warns or prints otherwise"),
        (WARNS, Diagnostic(outcome="passes", output=("strange",)), {}, "it warns or prints"),
        (raises("It is too wide."), PLAIN, {"role": "fixed"}, "reworded"),
        (raises("Bad 'Tagger'."), raises("Bad Tagger."), {}, "reworded"),
        (raises("Bad input for a Tagger."), PLAIN, {}, "reworded"),
        (raises("Bad int32.\nint32"), raises("Bad.\nint32"), {}, "reworded"),
        (raises("Bad 17."), raises("in user code:\n\n  Bad 17."), {}, "reworded"),
        (raises('File "a.py", line 3'), raises('File "a.py", line 4'), {}, "reworded"),
    ],
)
def test_a_neutral_grade_says_what_happened(old, new, options, reason):
    grading = grade(old, new, CASE, **options)
    assert (grading.grade, reasons_of(grading)[0][: len(reason)]) == ("neutral", reason)


@pytest.mark.parametrize(
    ("kind", "message", "accident"),
    [
        ("NameError", "name 'ops' is not defined", True),
        ("RecursionError", "maximum recursion depth exceeded", True),
        ("SystemError", "<function f> returned NULL", True),
        ("TypeError", "'NoneType' object is not iterable", True),
        ("ValueError", "too many values to unpack", True),
        ("ZeroDivisionError", "division by zero", True),
        ("NameError", "name 'mine' is not defined", False),
        ("OSError", "division by zero", False),
        ("AssertionError", "", False),
    ],
)
def test_an_accident_is_the_interpreters_words_from_inside_the_library(kind, message, accident):
    assert is_accident(raises(message, kind, statement="assert mine")) is accident


@pytest.mark.parametrize(
    "helpful",
    [
        raises("Bad input of (2, 7).\n(2, 7)"),
        raises("Bad input, so use a flat one instead.\n(2, 7)"),
        raises('Bad input.\nFile "broken.py", line 3\n(2, 7)'),
        at("x = reshape(weights)", "Bad input.\n(2, 7)"),
    ],
)
def test_a_general_fact_alone_counts_and_yields_to_a_clue(helpful):
    plain, telling = (at("y = project(x)", f"{text}\n(2, 7)") for text in ("Bad.", "too wide"))
    assert (grade(helpful, plain, CASE).grade, grade(helpful, telling, CASE).grade) == (
        "worse",
        "better",
    )


def test_what_is_the_users_own_is_not_held_against_a_message():
    case = CaseFacts(id="c", code="save('run_{epoch}')\ndef f():\n    a()\n    b()\n")
    assert grade(PLAIN, raises("Bad input {epoch}."), case).grade == "neutral"
    assert grade(at("a()"), at("b()"), case).grade == "neutral", "a function may run at any time"
    cites = raises('Bad input.\nFile "broken.py", line 3', statement="x = reshape(weights)")
    assert grade(cites, at("x = reshape(weights)"), CASE).grade == "neutral"


def test_only_a_lone_script_without_markers_may_be_correct_code():
    assert grade(SILENT, PLAIN, CaseFacts(id="c", code="fit()")).grade == "better"
    lone = CaseFacts(id="c", code="fit()", lone=True)
    assert reasons_of(grade(SILENT, PLAIN, lone)) == ("the script passed, and now fails",)
    assert "goes silent" in reasons_of(grade(PLAIN, SILENT, lone))[0]
    marked = CaseFacts(id="c", code="fit()  # fails here", lone=True)
    assert grade(SILENT, PLAIN, marked).grade == "better"


def test_correct_code_that_fails_on_both_sides_is_graded_by_the_general_rules():
    assert reasons_of(grade(PLAIN, Diagnostic(outcome="hangs"), CASE, role="fixed")) == (
        "now hangs",
    )
    assert reasons_of(grade(raises("Bad 17."), SILENT, CASE)) == ("the mistake goes silent",)


def test_each_rule_holds_at_its_edge():
    def grades(old, new, code=CODE, **options):
        return grade(old, new, CaseFacts(id="c", code=code, clues=CASE.clues), **options).grade

    too_wide = Diagnostic(outcome="passes", output=("too wide",))
    assert grades(too_wide, PLAIN, old_accepted=True) == "neutral"
    assert grades(PLAIN, raises("Bad input at ''."), "name = ''") == "worse"
    assert grades(raises("'loss'", "KeyError"), Diagnostic(outcome="hangs")) == "worse"
    assert grades(SILENT, Diagnostic(outcome="passes", statement="x")) == "neutral"
    assert grades(raises("Bad 17."), PLAIN, "if (:") == "worse"
    assert grades(raises("Bad input, got a list instead."), PLAIN) == "neutral"
    assert grades(at("class Tagger: pass"), at("x = reshape(weights)")) == "better"
    assert grades(raises("Bad input of x."), PLAIN, "make('x')") == "neutral"
    assert grades(raises("Bad input of myTable."), PLAIN, "make('myTable')") == "worse"


DATA = Path(__file__).parents[1] / "data" / "boundaries.toml"
BOUNDARIES = {
    f"{script['name']}: {boundary['releases']}": (script["code"], boundary)
    for script in tomllib.loads(DATA.read_text())["script"]
    for boundary in script["boundary"]
}


@pytest.mark.parametrize(("code", "boundary"), BOUNDARIES.values(), ids=BOUNDARIES)
def test_a_real_boundary_without_clues(code, boundary):
    old, new = (msgspec.convert(boundary[side], Diagnostic) for side in ("old", "new"))
    grading = grade(old, new, CaseFacts(id="broken.py", code=code, lone=True))
    assert grading.grade == boundary.get("graded", boundary["label"]), reasons_of(grading)
