"""Each rule, on messages that no case has."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errdiff.messages.grading import grade
from errdiff.messages.grading.evidence import Contender
from errdiff.messages.grading.origin import raise_site
from errdiff.model.facts import CaseFacts
from errdiff.model.observation import Frame, Observation, Raised
from errdiff.model.result import Diagnostic, RaiseSite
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
    (raises("Bad input: 2x3 and 4x5."), PLAIN, "loses the shapes 2x3, 4x5"),
    (raises("Got (2, 3), wanted (3, 2)"), raises("Got (2, 3)"), "loses the shape (3, 2)"),
    (raises("Bad input 'photo'."), PLAIN, "loses the value photo"),
    (raises("Bad input, got a list."), PLAIN, "no longer says what it got: “got a list”"),
    (at("f(-7)", "Bad input: -7."), at("f(-7)"), "no longer repeats what was passed: -7"),
    (raises("Bad input: it must be positive."), PLAIN, "was expected: “must be positive”"),
    (raises("Bad input. Expected 'up' or 'down'."), PLAIN, "lists the choices: up, down"),
    (raises("Must be an int or a list."), raises("Must be an int."), "tuple or list is allowed"),
    (raises("Bad input. Maybe it is empty."), PLAIN, "names a cause: “Maybe it is empty”"),
    (raises("Bad input. Rows hold one sample each."), PLAIN, "“Rows hold one sample each”"),
    (raises("Bad input to `project`."), PLAIN, "no longer names the function project"),
    (
        PLAIN,
        raises("config={" + "'a': 0, " * 80 + "}\nBad input."),
        "buries its point in a long message",
    ),
    (raises("Bad {a}."), raises("Bad {a} {b}."), "prints an unfilled template: {b}"),
    (PLAIN, raises("No depth [Op:Conv]", "OpError"), "not from the library's own check"),
    (raises("Bad input of size 300."), raises("Bad input of size."), "loses the value 300"),
    (raises("Bad float32[2,4]."), raises("Bad float32."), "loses the shape [2,4]"),
    (raises("Bad input. Dense needs more."), raises("Bad input. None needs more."), "name: None"),
    (
        raises("Bad input."),
        raises("Expected a.dim() == b.dim() to be true, but got false.", "RuntimeError"),
        "becomes an accident inside the library (RuntimeError)",
    ),
    (raises("Bad int32 input."), PLAIN, "loses the dtype int32"),
    (raises("Bad input for word_table."), PLAIN, "no longer names the user's name word_table"),
    (raises("Bad input for 'Tagger'."), PLAIN, "no longer names the user's name Tagger"),
    (raises("Bad input for `steps`."), PLAIN, "no longer names the argument steps"),
    (raises("Bad input with steps=many."), PLAIN, "no longer names the argument steps"),
    (raises("Bad input in argument 'axis'."), PLAIN, "no longer names the argument axis"),
    (raises("Bad input. Please flatten it."), PLAIN, "loses its remedy: “Please flatten it”"),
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
            ("AssertionError", "(2, 3)"),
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
    (raises("Use `old.nn.flat`."), raises("Use `nn.flat`.")),
    (raises("Bad input. Please file a bug."), PLAIN),
    (raises("Bad input. Please report a defect."), PLAIN),
    (raises("Bad input. Consider opening an issue."), PLAIN),
    (raises("It needs to be flattened."), raises("It needs to beflattened.")),
    (raises("Bad mode 'up'. Got 'up' instead."), raises("Bad mode 'up'.")),
    (raises("Not in the range of [-1, 0]."), raises("Not in the range.")),
    (raises("Bad input. Try running eagerly."), PLAIN),
    (raises("Bad input.\nArguments received by f():\n  • x=(2, 3), dtype=int32"), PLAIN),
    (raises("Must be a tuple of 2 ints, in [0, 1]."), raises("Must be a pair: a tuple of ints.")),
    (raises("Must be 'up' or 'down'."), raises("Must be 'up', 'left' or 'down'.")),
    (raises("Please pass a positive size."), raises("The size must be positive.")),
    (raises("'loss'", "KeyError"), raises("list index out of range", "IndexError")),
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
        (raises("Bad input, too wide."), PLAIN, {"role": "fixed"}, "reworded"),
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
    side = Contender(raises(message, kind, statement="assert mine"))
    assert (side.origin == "accident") is accident


@pytest.mark.parametrize(
    "helpful",
    [
        raises("Bad input of (3, 9).\n(2, 7)"),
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
    assert grades(raises("Bad input, 17 and 12."), PLAIN, "if (:") == "worse"
    assert grades(at("class Tagger: pass"), at("x = reshape(weights)")) == "better"
    assert grades(raises("Bad input of x."), PLAIN, "make('x')") == "neutral"
    assert grades(raises("Bad input of myTable."), PLAIN, "make('myTable')") == "worse"


def test_a_rewritten_message_with_thin_evidence_is_left_to_a_person():
    rewritten = grade(raises("Rows are ragged."), raises("Sequence is not rectangular."), CASE)
    assert (rewritten.grade, rewritten.needs_review) == ("neutral", True)
    assert reasons_of(rewritten)[0].startswith("needs a person's eye")
    traded = grade(raises("Bad input of (2, 7)."), raises("Bad input. Please flatten it."), CASE)
    assert (traded.grade, traded.needs_review) == ("neutral", True)
    assert not grade(PLAIN, raises("The input is bad."), CASE).needs_review


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("Input must have 3 axes, got {}.", "4", "5"),
        ("The rank must be {} 2.", ">", ">="),
        ("The crop must be {} than the image.", "greater", "smaller"),
        ("Give at {} one axis.", "least", "most"),
        ("Bad input. Axis 0 of argument {} of `f` is ragged.", "rows[0]", "out"),
    ],
)
def test_a_sentence_that_changes_its_claim_is_left_to_a_person(sentence, old, new):
    grading = grade(raises(sentence.format(old)), raises(sentence.format(new)), CASE)
    assert (grading.grade, grading.needs_review) == ("neutral", True)
    assert reasons_of(grading)[0].endswith(f"says “{new}” where it said “{old}”")


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("The crop must be {} than the image.", "less", "smaller"),
        ("Bad weight {}.", "0.25", "0.75"),
        ("Bad input in release {}.", "4.36.2", "4.44.2"),
        ("Bad input to dense_{}.", "1", "2"),
        ("Bad input Tracer(level={}).", "1", "2"),
        ("Bad input with id {}.", "139866603237632", "140419587110912"),
    ],
)
def test_a_synonym_or_an_incidental_number_is_no_other_claim(sentence, old, new):
    assert not grade(raises(sentence.format(old)), raises(sentence.format(new)), CASE).needs_review


def test_good_words_on_another_subject_need_a_person_unless_the_script_bears_them_out():
    window = raises("The window is longer than the signal that it filters.")
    table = raises("Tables must have 2 columns. Please add one.")
    assert grade(window, table, CASE).needs_review
    assert grade(table, window, CASE).needs_review
    named = raises("Tables must have 2 columns. Please add one to word_table.")
    assert grade(named, window, CASE).grade == "worse"
    assert grade(table, raises("Something went wrong."), CASE).grade == "worse"


def test_one_stray_number_decides_nothing():
    assert grade(raises("Bad input (code 17)."), PLAIN, CASE).grade == "neutral"
    gains = grade(raises("Bad input (code 17)."), raises("Bad input. Please flatten it."), CASE)
    assert (gains.grade, reasons_of(gains)) == (
        "better",
        ("gains a remedy: “Please flatten it”", "also loses the value 17"),
    )


MODULE = "/site/torch/nn/modules/module.py"  # which every call of a PyTorch model enters first


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (["a.py"], "script"),
        (["a.py", "/site/top/x.py", "/site/top/y.py"], "library"),
        (["a.py", "/python/contextlib.py", "/site/top/x.py"], "library"),
        (["a.py", "/site/top/x.py", "/site/base/y.py"], "dependency"),
        (["a.py", "/site/top/x.py", "a.py", "/site/base/y.py"], "library"),
        (["a.py", MODULE, "/site/top/x.py", MODULE, "/site/top/y.py"], "library"),
        (["a.py", MODULE, "/site/top/x.py", MODULE, "/site/torch/nn/functional.py"], "dependency"),
        (["a.py", MODULE, "/site/torch/nn/functional.py"], "library"),
        (["a.py", MODULE], "library"),
        (["a.py", "/site/top/x.py", "<frozen os>"], "dependency"),
        (["a.py", "<frozen importlib._bootstrap>", "/site/top/x.py"], "library"),
        (["a.py", "/work/helper.py", "/site/top/x.py"], "library"),
        (["a.py", "/work/helper.py"], "script"),
        (["a.py", "/site/top/x.py", "compiled.pyx"], None),
        ([], None),
    ],
)
def test_the_library_is_the_package_that_the_script_called(files, place):
    raised = Raised(frames=tuple(Frame(file=file) for file in files))
    roots = ("/work", "/site", "/python")
    site = raise_site(
        Observation(exceptions=(raised,), script_path="a.py", scratch="/work", import_roots=roots)
    )
    assert (site and site.place) == place


@pytest.mark.parametrize(
    ("words", "expected"),
    [("e", "worse"), ("str(e)", "worse"), ('f"{e}"', "worse"), ('f"Bad id: {e}"', "neutral")],
)
def test_a_caught_errors_words_are_no_check_of_the_librarys(words, expected):
    old, new = raises("That folder is absent."), raises("Malformed repository identifier.")
    sites = RaiseSite("library", "raise OSError("), RaiseSite("library", f"raise OSError({words})")
    assert grade(old, new, CASE, sites=sites).grade == expected


@pytest.mark.parametrize(("before", "after"), [(20, 200), (200, 0)])
def test_a_list_of_choices_that_is_too_long_to_read_decides_nothing(before, after):
    def listing(count):
        names = ", ".join(f"net-v{number}" for number in range(count))
        return raises(f"It should have a `kind` key{names and f', or one of these: {names}'}.")

    assert grade(listing(before), listing(after), CASE).grade == "neutral"


def test_words_in_front_of_an_accident_make_no_check_of_it():
    bare = raises("float() argument must be a string or a number, not 'dict'", "TypeError")
    wrapped = raises(f"Bad input.\n{bare.message}", "TypeError")
    site = RaiseSite("library", "data = convert(data)")
    assert grade(wrapped, bare, CASE, sites=(site, site)).grade == "neutral"


@pytest.mark.parametrize(("called", "expected"), [("Dense", "worse"), ("Inner", "neutral")])
def test_a_stock_phrase_beats_an_accident_only_if_it_is_about_the_users_call(called, expected):
    old, new = (
        Diagnostic(outcome="raises", type="TypeError", message=message, statement="Dense()")
        for message in (
            f"{called}.__init__() missing 1 required positional argument: 'units'",
            "'NoneType' object is not iterable",
        )
    )
    sites = RaiseSite("library", "return f(*args)"), RaiseSite("library", "for unit in units:")
    assert grade(old, new, CASE, sites=sites).grade == expected


def test_frames_tell_what_words_alone_cannot():
    def grades(old, new, *sites):
        return grade(old, new, CASE).grade, grade(old, new, CASE, sites=sites).grade

    check, below = (RaiseSite(place, "raise ValueError(") for place in ("library", "dependency"))
    ragged, empty = raises("Rows are ragged."), raises("Buffer is short.")
    assert grades(ragged, empty, check, below) == ("neutral", "worse")
    assert grades(ragged, empty, RaiseSite("library", "raise error"), below)[1] == "neutral"
    compiled = RaiseSite("library", "y = fast(x)")
    assert grades(ragged, empty, check, compiled)[1] == "neutral"
    assert grades(ragged, raises(empty.message, "OSError"), check, compiled)[1] == "worse"
    assert grades(ragged, ragged, check, below)[1] == "neutral", "the user reads the same"

    lacks = raises("'list' object has no attribute 'rank'", "AttributeError", statement="f(x.rank)")
    assert grades(PLAIN, lacks, check, RaiseSite("library", "y.rank")) == ("neutral", "worse")

    imitated = raises("This 'Tagger' has no attribute 'score'", "AttributeError")
    miscalled = raises("_go() missing 1 required positional argument: 'tree'", "TypeError")
    assert grades(ragged, imitated, check, check) == ("neutral", "worse")
    assert grades(ragged, miscalled, check, compiled) == ("neutral", "worse")

    fixed = RaiseSite("library", 'raise ValueError("Bad input, see notes 17 and 12.")')
    numbered = raises("Bad input, see notes 17 and 12.")
    assert grades(numbered, PLAIN, fixed, check) == ("worse", "neutral")


@pytest.mark.parametrize("unit", ["a", "(1, ", "must ", "a(b=", "'a', ", "config={", "\n "])
def test_a_huge_message_is_graded_in_bounded_time(unit):
    start = time.process_time()
    grade(raises(unit * 500_000, "KeyError"), raises((unit * 150 + "\n") * 3000), CASE)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    "remark", ["a.py:1: FutureWarning: width 3 will change", "Make sure that you use `fit(x)`."]
)
def test_a_remark_beside_the_error_decides_nothing(remark):
    case = CaseFacts(id="c", clues={"the width": r"width \d"})
    told = Diagnostic(outcome="raises", type="ValueError", message="Bad input.")
    beside = Diagnostic(outcome="raises", type="ValueError", message="Bad input.", output=(remark,))
    assert grade(beside, told, case).grade == "neutral"


def test_a_remark_that_only_repeats_the_errors_clue_decides_nothing():
    error = "The input is too wide."
    remark = f"a.py:1: UserWarning: Please use `build(shape)`, as in (3, 4). It said: {error}"
    assert grade(raises(error, output=(remark,)), raises(error), CASE).grade == "neutral"
