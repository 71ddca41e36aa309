"""Only the defects that the new side brings are told."""

import textwrap

import pytest
from checkouts import edit

from errdiff.messages.statements.package import PackageReading
from errdiff.render.defects import defect_annotations, new_defects_markdown, new_defects_text
from errdiff.workflows.compare.bases import environments_for
from errdiff.workflows.compare.defects import new_defects
from errdiff.workflows.compare.sides import side_named
from errdiff.workflows.compare.source import PackageSource, SourceComparison, compare_source

UNFILLED = "def check(size):\n    raise ValueError('Got {size}')\n"
FILLED = UNFILLED.replace("'Got", "f'Got")
ADVICE = "def old():\n    raise ValueError('Call `lib.shapes.pad` first')\n"


@pytest.fixture
def brought(tmp_path):
    def written(side, files):
        paths = {f"lib/{name}": tmp_path / side / "lib" / name for name in ["__init__.py", *files]}
        for name, path in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(files.get(name.removeprefix("lib/"), "")))
        return {name: str(path) for name, path in paths.items()}

    def compare(old, new):
        sides = written("old", old), written("new", new)
        package = PackageSource("lib", True, PackageReading(), PackageReading(), *sides)
        return [(d.rule, d.file, d.line) for d in new_defects(SourceComparison([package]))]

    return compare


def test_a_lost_f_is_new(brought):
    assert brought({"a.py": FILLED}, {"a.py": UNFILLED}) == [("unfilled-template", "lib/a.py", 2)]


@pytest.mark.parametrize(
    "new",
    [
        {"a.py": FILLED},
        {"a.py": "\n\n" + UNFILLED},
        {"b.py": UNFILLED.replace("check", "verify")},
        {"a.py": UNFILLED.replace("Got", "Received a size of")},
        {"a.py": UNFILLED.replace("size", "length")},
    ],
    ids=["mended", "shifted", "moved", "reworded", "renamed"],
)
def test_an_old_defect_is_not_repeated(brought, new):
    assert brought({"a.py": UNFILLED}, new) == []


def test_a_copy_of_an_old_defect_is_new(brought):
    new = {"a.py": UNFILLED + "\n", "b.py": UNFILLED}
    assert brought({"a.py": UNFILLED}, new) == [("unfilled-template", "lib/b.py", 2)]


def test_a_renaming_makes_advice_in_an_unchanged_file_wrong(brought):
    old = {"a.py": ADVICE, "shapes.py": "def pad(): pass"}
    new = old | {"shapes.py": "def padded(): pass"}
    assert brought(old, new) == [("unknown-name", "lib/a.py", 2)]


def test_nothing_is_new_in_a_file_whose_old_side_is_unread(brought):
    assert brought({"a.py": UNFILLED + "("}, {"a.py": UNFILLED}) == []


def test_a_checkout_against_its_release(checkout):
    edit(checkout, "'Lengths differ: {len(left)}'")
    sides = side_named("toy-2"), side_named(str(checkout))
    found = environments_for(sides, ())
    source = compare_source(sides, found.old, found.new)
    defects = new_defects(source)
    assert "Worse: 1 new defect" in new_defects_text(defects)
    assert "ValueError: Lengths differ: {len(left)}" in new_defects_markdown(defects)
    [line] = defect_annotations(defects, source.checkout_paths)
    assert line.startswith("::error file=toylib/__init__.py,line=")
    assert new_defects_text([]) == new_defects_markdown([]) == ""
