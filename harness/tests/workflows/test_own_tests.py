"""`compare --tests` on a made-up library, in real interpreters that have no pytest."""

import os
import textwrap
from pathlib import Path

import pytest
from checkouts import edit
from interpreters import interpreter_with

from errdiff.envs import catalog
from errdiff.envs.interpreter import from_interpreter
from errdiff.execution.settings import Settings
from errdiff.messages.changes import change_between
from errdiff.render.findings import worded
from errdiff.support.errors import UsageError
from errdiff.workflows.compare.suite import compare_tests

LIBRARY = """\
import itertools, os, time, warnings

NEW = {new}
_numbers = itertools.count()

def check(size=3):
    raise ValueError("Bad size" if NEW else f"Bad size {{size}}")

def same():
    raise ValueError("Always this")

def silent():
    if not NEW:
        raise ValueError("Not allowed")

def warn():
    warnings.warn("Use b" if NEW else "Use a", DeprecationWarning, stacklevel=2)

def number():
    return next(_numbers)

def numbered():
    raise ValueError(f"dense_{{number()}} is bad")

def crash():
    os.abort() if NEW else same()

def hang():
    time.sleep(600) if NEW else same()

def trip(thing):
    thing.shape if NEW else same()

if not NEW:
    _private = same
"""
HEAD = "import os, unittest\nimport pytest\nimport toy\n"
PROJECT = {"pyproject.toml": "", "toy/__init__.py": "raise SystemExit('the checkout')"}


@pytest.fixture
def sides(tmp_path, monkeypatch):
    monkeypatch.setenv("ERRDIFF_CACHE", str(tmp_path / "cache"))
    pythons = [
        interpreter_with(tmp_path / name, LIBRARY.format(new=name == "new"))
        for name in ("old", "new")
    ]
    return [from_interpreter(str(python)) for python in pythons]


@pytest.fixture
def project(tmp_path):
    return tmp_path / "my project"


@pytest.fixture
def compared(sides, project):
    def run(files, path="tests", base=PROJECT, timeout=60, **settings):
        write(project, base | files)
        chosen = Settings(**{"workers": 1} | settings)
        return compare_tests(*sides, [project / path], chosen, timeout)

    return run


def write(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(textwrap.dedent(text))


def module(code):
    return HEAD + textwrap.dedent(code)


def raising(**calls):
    test = "def test_{}():\n    with pytest.raises(ValueError):\n        {}\n"
    return HEAD + "".join(test.format(*call) for call in calls.items())


def short(case):
    return case.partition("::")[2] or case


def told(suite):
    return {short(p.new.case): (p.old.text, p.new.text) for p in suite.pairs}


def not_run(suite):
    return {short(missed.case): (missed.side, worded(missed.reason)) for missed in suite.not_run}


def grades(suite):
    changes = [change_between(p.old, p.new, p.facts, ("old", "new")) for p in suite.pairs]
    return {short(change.case): change.grade for change in changes if change}


def contents(top):
    return {path: path.is_file() and path.read_bytes() for path in top.rglob("*")}


SIZE, SAME = ("Bad size 3", "Bad size"), ("Always this", "Always this")
WARNED = "DeprecationWarning: Use a", "DeprecationWarning: Use b"


def test_every_form_of_block_is_recorded_whatever_it_expects(compared):
    forms = """
        import functools
        from pytest import raises as fails

        def helper():
            with pytest.raises(ValueError):
                toy.check()

        def test_wrong_expectations():
            with pytest.raises(KeyError, match="nothing like it") as caught:
                toy.check()
            caught.match("nor this")
            words = str(caught.value)
            assert words == (
                "nor that"
            )
            with pytest.raises(ValueError):
                toy.silent()
            assert str(pytest.raises(ValueError, toy.same).value) == "Always this"
            with fails(ValueError):
                toy.same()

        def test_alias():
            fails(ValueError, toy.check, size=3)

        def test_helper():
            helper()

        @pytest.mark.parametrize("size, block", [(4, pytest.raises(ValueError))], ids=["four"])
        def test_parameter(size, block):
            with block:
                toy.check(size)

        def test_warns():
            with pytest.warns(UserWarning, match="other") as record:
                toy.warn()
            if len(record) != 1 or record.pop(DeprecationWarning).filename != __file__:
                return
            pytest.deprecated_call(toy.warn)

        def test_nested():
            with pytest.warns(DeprecationWarning), pytest.raises(ValueError):
                toy.warn()
                toy.same()

        def test_no_block():
            os.abort()

        def bound(method):  # as absl does
            return functools.wraps(method)(lambda self: method(self, 5))

        class Old(unittest.TestCase):
            def expect(self, size):
                self.assertRaisesRegex(ValueError, "other", toy.check, size)

            test_bound = bound(lambda self, size: self.expect(size))

            def test_blocks(self):
                with self.assertRaises(ValueError) as caught:
                    toy.same()
                self.assertEqual(str(caught.exception), "other")
                caught.exception.args[0]
                with self.assertWarnsRegex(UserWarning, "other"):
                    toy.warn()
    """
    suite = compared({"tests/test_a.py": module(forms), "tests/test_b.py": "import absent"})

    assert told(suite) == {
        "test_wrong_expectations": SIZE,
        "test_wrong_expectations (block 2)": ("Not allowed", ""),
        "test_wrong_expectations (block 3)": SAME,
        "test_wrong_expectations (block 4)": SAME,
        "test_alias": SIZE,
        "test_helper": SIZE,
        "test_parameter[four]": ("Bad size 4", "Bad size"),
        "test_warns": WARNED,
        "test_warns (block 2)": WARNED,
        "test_nested": WARNED,
        "test_nested (block 2)": SAME,
        "Old::test_bound": ("Bad size 5", "Bad size"),
        "Old::test_blocks": SAME,
        "Old::test_blocks (block 2)": WARNED,
    }
    assert not_run(suite) == {}
    assert grades(suite)["test_wrong_expectations (block 2)"] == "worse"
    [pair] = [pair for pair in suite.pairs if pair.test == "tests/test_a.py::test_helper"]
    assert (pair.new.statement, pair.facts.path) == ("toy.check()", "tests/test_a.py")
    assert pair.new.raw.exceptions[0].frames[-1].function == "check"
    assert suite.old_reached == {("toy/__init__.py", line) for line in (7, 10, 14, 17)}
    assert suite.old_reached - suite.new_reached == {("toy/__init__.py", 14)}


@pytest.mark.parametrize("cold", [False, True])
def test_names_numbered_by_earlier_tests_are_no_change(compared, cold):
    first = (
        "def test_first():\n    toy.NEW and toy.number()\n    pytest.raises(Exception, toy.same)\n"
    )
    suite = compared({"tests/test_a.py": HEAD + first + raising(b="toy.numbered()")}, cold=cold)

    assert told(suite)["test_b"] == ("dense_0 is bad", "dense_0 is bad")
    assert suite.pairs[0].new.mode == ("cold" if cold else "warm")


def test_what_cannot_run_says_why_and_is_no_change(compared):
    early = """
        def test_early():
            toy._private
            pytest.raises(ValueError, toy.check)

        @pytest.mark.skip(reason="not today")
        def test_skipped():
            pytest.raises(ValueError, toy.check)

        @pytest.mark.parametrize("new", [True] if toy.NEW else [True, False])
        def test_own(new):
            pytest.raises(AttributeError, lambda: toy.nothing)
    """
    files = {
        "tests/test_a.py": raising(inside="toy._private()", trips="toy.trip(toy.same)"),
        "tests/test_b.py": module(early),
        "tests/test_c.py": "from toy import _private\n" + raising(a="_private()"),
        "tests/test_d.py": "import absent\n" + raising(a="toy.same()"),
    }
    suite = compared(files)

    assert grades(suite) == {"test_trips": "worse"}
    assert "test_own[True]" in told(suite)
    missed = not_run(suite)
    side, reason = missed.pop("tests/test_c.py")
    assert side == "new" and "cannot import name '_private' from 'toy' (<lib>/toy/" in reason
    assert missed == {
        "test_inside": ("new", "It uses `_private`, which this side lacks."),
        "test_early": (
            "new",
            "The test fails before this block "
            "(AttributeError: module 'toy' has no attribute '_private').",
        ),
        "test_skipped": ("both", "It is skipped (not today)."),
        "test_own[False]": ("new", "This side has no test of that id."),
        "tests/test_d.py": (
            "both",
            "It can't be collected (ModuleNotFoundError: No module named 'absent').",
        ),
    }


def test_a_talkative_suite_does_not_swell_the_cache(compared, tmp_path):
    calls = {f"n{number}": "toy.same()" for number in range(40)}
    talk = "def pytest_terminal_summary(terminalreporter):\n    terminalreporter.write('hm' * 9000)"
    compared({"tests/conftest.py": talk, "tests/test_a.py": raising(**calls)}, cached=True)
    sizes = [entry.stat().st_size for entry in (tmp_path / "cache" / "results").glob("*.json")]
    assert len(sizes) == 2
    assert max(sizes) < 200_000


def test_a_crash_or_a_hang_costs_only_itself_and_is_not_kept(compared):
    dying = raising(
        a="toy.crash()", b="toy.same()", c="toy.hang()", d="os._exit(0)", e="toy.same()"
    )
    files = {
        "tests/test_a.py": dying,
        "tests/test_b.py": raising(f="toy.same()") + "os.abort()",
        "tests/test_c.py": raising(g="toy.check()"),
    }
    suite = compared(files, timeout=3, workers=2, cached=True)

    assert grades(suite) == {"test_a": "worse", "test_c": "worse", "test_g": "worse"}
    outcomes = [pair.new.outcome for pair in suite.pairs]
    assert outcomes == ["crashes", "raises", "hangs", "raises", "raises"]
    assert not_run(suite) == {
        "test_d": ("both", "It crashes (exit status 0)."),
        "tests/test_b.py": ("both", "It crashes (SIGABRT)."),
    }
    kept = "".join(path.read_text() for path in Path(os.environ["ERRDIFF_CACHE"]).rglob("*.json"))
    assert "test_g" in kept and "hangs" not in kept and "crashes" not in kept


def test_a_change_that_a_fork_cannot_show_is_confirmed_afresh(compared):
    conftest = "import os\nos.environ['PID'] = str(os.getpid())"
    call = "toy.check() if os.environ['PID'] == str(os.getpid()) else os.abort()"
    suite = compared({"tests/conftest.py": conftest, "tests/test_a.py": raising(a=call)})

    assert told(suite) == {"test_a": SIZE}
    assert suite.pairs[0].new.mode == "cold"


def test_the_configuration_is_honoured_and_survived(compared, project, monkeypatch):
    monkeypatch.setenv("TOY_SECRET", "1")
    files = {
        "pyproject.toml": """
            [tool.pytest.ini_options]
            addopts = '''-x -n auto --cov toy -p absent --strict-config --strict-markers -W error
                --doctest-modules -m "not slow" --size=7'''
            required_plugins = "pytest-absent"
            filterwarnings = ["error", "ignore::absent.Warning"]
            python_files = "check_*.py"
            unknown_key = 1
        """,
        "conftest.py": """
            import pytest

            collect_ignore = ["tests/check_ignored.py"]

            def pytest_addoption(parser):
                parser.addoption("--size")

            def pytest_configure_node(node):
                pass

            @pytest.fixture
            def size(request):
                return request.config.getoption("size")
        """,
        "tests/check_a.py": module("""
            def test_fails():
                pytest.raises(ValueError, toy.same)
                assert False

            @pytest.mark.unknown
            def test_fixture(size):
                assert "TOY_SECRET" not in os.environ
                toy.warn()
                open(__file__ + ".litter", "w").close()
                pytest.raises(ValueError, toy.check, size + open("tests/data.txt").read())

            @pytest.mark.slow
            def test_slow():
                pytest.raises(ValueError, toy.check)
        """),
        "tests/data.txt": "0",
        "tests/check_ignored.py": raising(ignored="toy.check()"),
        "tests/test_other.py": raising(other="toy.check()"),
    }
    write(project, PROJECT | files)
    before = contents(project)
    suite = compared(files)

    assert told(suite) == {"test_fails": SAME, "test_fixture": ("Bad size 70", "Bad size")}
    assert not_run(suite) == {}
    assert contents(project) == before


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
@pytest.mark.parametrize("top", ["", "src/"])
def test_tests_inside_the_package_get_the_sides_library(compared, sides, tmp_path, top, mode):
    tests = {
        "pytest.ini": f"[pytest]\naddopts = --import-mode={mode}\npythonpath = {top or '.'}",
        f"{top}toy/__init__.py": "raise SystemExit('the checkout')",
        f"{top}toy/added.py": "",
        f"{top}toy/core_test.py": "from . import check\n" + raising(a="check()"),
        f"{top}toy/added_test.py": "import toy.added\n" + raising(b="toy.check()"),
        f"{top}toy/tests/__init__.py": "",
        f"{top}toy/tests/sizes.py": "SIZE = 8",
        f"{top}toy/tests/test_c.py": "from .sizes import SIZE\n" + raising(c="toy.check(SIZE)"),
    }
    [installed] = (tmp_path / "old").glob("lib/*/site-packages/toy")
    (installed / "core_test.py").write_text("raise SystemExit('the installed test')")
    suite = compared(tests, path=f"{top}toy", base={})

    assert told(suite) == {"test_a": SIZE, "test_c": ("Bad size 8", "Bad size")}
    assert list(not_run(suite)) == [f"{top}toy/added_test.py"]
    assert suite.pairs[0].old.raw.exceptions[0].frames[-1].file == str(installed / "__init__.py")
    assert {path.name for path in installed.iterdir()} <= {
        *("__init__.py", "core_test.py", "__pycache__")
    }


def test_an_editable_install_leaves_no_bytecode_in_the_checkout(compared, project, tmp_path):
    [installed] = (tmp_path / "new").glob("lib/*/site-packages/toy")
    write(project, {"pyproject.toml": "", "tests/test_a.py": raising(a="toy.check()")})
    installed.rename(project / "toy")
    installed.with_suffix(".pth").write_text(str(project))
    before = contents(project)

    assert told(compared({}, base={})) == {"test_a": SIZE}
    assert contents(project) == before


def test_only_what_changed_is_run_again(compared, tmp_path):
    log = tmp_path / "log"
    conftest = f"import toy\nprint(toy.NEW, file=open({str(log)!r}, 'a'), flush=True)"
    files = {"tests/conftest.py": conftest, "tests/test_a.py": raising(a="toy.check()")}

    def started(more):
        log.write_text("")
        assert told(compared(files | more, cached=True)) == {"test_a": SIZE}
        return set(log.read_text().split())

    assert started({}) == {"False", "True"}
    assert started({"toy/__init__.py": "# the checkout's library is no part of the tests"}) == set()
    [installed] = (tmp_path / "new").glob("lib/*/site-packages/toy/__init__.py")
    installed.write_text(installed.read_text() + "# edited")
    assert started({}) == {"True"}
    assert started({"tests/data.txt": "new"}) == {"False", "True"}


def test_a_conftest_that_fails_on_one_side_stops_all_and_says_so(compared):
    files = {"tests/conftest.py": "from toy import _private", "tests/test_a.py": raising(a="1")}
    suite = compared(files, base={})

    [(side, reason)] = not_run(suite).values()
    assert not suite.pairs and side == "new" and "cannot import name '_private'" in reason


@pytest.mark.parametrize(
    ("path", "settings", "words"),
    [
        ("absent", {}, "don't exist"),
        ("pyproject.toml", {}, "holds no Python file"),
        ("tests", {}, "expects an error or a warning"),
        ("tests", {"runner": "docker"}, "doesn't run in containers"),
    ],
)
def test_a_wrong_call_is_refused(compared, path, settings, words):
    with pytest.raises(UsageError, match=words):
        compared({"tests/test_a.py": "def test_a(): pass"}, path, **settings)


def test_the_command_grades_a_checkout_by_its_own_tests(errdiff, checkout):
    test = (
        "import pytest, toylib\ndef test_add():\n    pytest.raises(ValueError, toylib.add, [1], [])"
    )
    write(checkout, {"tests/test_add.py": test})
    command = "compare", "toylib==1.0", checkout, "--tests", checkout / "tests", "--format=json"
    run = errdiff(*command)

    assert run.code == 1
    assert [(c["case"], c["grade"]) for c in run.json["changes"]] == [
        ("tests/test_add.py::test_add", "worse")
    ]
    edit(checkout, 'f"Lengths differ: {len(left)} and {len(right)}"')
    run = errdiff(*command)
    assert (run.code, run.json["tests"]["unchanged"]) == (0, 1)


@pytest.mark.slow
def test_the_oldest_python_gets_a_pytest_of_its_own(project):
    test = (
        "import pytest, numpy\ndef test_a():\n    pytest.raises(TypeError, numpy.eye(2).reshape, 3)"
    )
    write(project, {"tests/test_a.py": test})
    sides = catalog.choose(["tf-1.0", "tf-1.15"])
    suite = compare_tests(*sides, [project / "tests"], Settings())

    assert told(suite) == {"test_a": ("cannot reshape array of size 4 into shape (3,)",) * 2}
