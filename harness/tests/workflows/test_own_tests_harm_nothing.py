"""`compare --tests` does nothing that the project's own `pytest` wouldn't."""

import contextlib
import sqlite3
import textwrap
from pathlib import Path

import pytest
from interpreters import interpreter_with, lend

LIBRARY = "def check(size):\n    raise ValueError({})"
MESSAGES = {"old": 'f"Bad size {size}"', "new": '"Bad size"'}
TEST = """
def test_{}():
    {}
    with pytest.raises(ValueError):
        toy.check(300)
"""


@pytest.fixture
def pythons(toys, tmp_path):
    return [
        interpreter_with(tmp_path / side, LIBRARY.format(message))
        for side, message in MESSAGES.items()
    ]


@pytest.fixture
def compared(errdiff, pythons):
    def run(files, *options, **variables):
        for name, text in ({"pyproject.toml": ""} | files).items():
            path = Path("project", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text))
        command = "compare", *pythons, "--tests=project/tests", "--format=json"
        return errdiff(*command, *options, **variables)

    return run


def module(**first_lines):
    return "import os, pytest, toy\n" + "".join(TEST.format(*each) for each in first_lines.items())


def test_pytest_django_leaves_the_real_databases_alone(compared, pythons, tmp_path):
    for python in pythons:
        lend(python, "pytest-django", "django")
    real = {alias: tmp_path / f"{alias}.sqlite3" for alias in ("default", "other")}
    for path in real.values():
        with contextlib.closing(sqlite3.connect(path)) as database, database:
            database.execute("create table shop_order (id integer primary key autoincrement)")
            database.execute("insert into shop_order values (7)")
    engine = "django.db.backends.sqlite3"
    databases = {alias: {"ENGINE": engine, "NAME": str(path)} for alias, path in real.items()}
    mark = "pytestmark = pytest.mark.django_db(transaction=True, databases=[{!r}])"
    files = {
        "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings",
        "settings.py": f"INSTALLED_APPS = ['shop']\nDATABASES = {databases}",
        "shop/__init__.py": "",
        "shop/models.py": "from django.db import models\nclass Order(models.Model): pass",
        **{f"tests/test_{alias}.py": module(a="") + mark.format(alias) for alias in real},
    }
    finished = compared(files)

    for path in real.values():
        with contextlib.closing(sqlite3.connect(path)) as database:
            assert database.execute("select * from shop_order").fetchall() == [(7,)]
    assert [change["count"] for change in finished.json["changes"]] == [2]


@pytest.mark.parametrize(
    "hook", ["pytest_collection_finish(session)", "pytest_collection_modifyitems(session, items)"]
)
def test_a_test_that_a_conftest_removes_is_not_run(compared, tmp_path, hook):
    conftest = f"""
        def {hook}:
            items = locals().get("items", session.items)
            items[:] = [item for item in items if "danger" not in item.name]
    """
    tests = module(danger=f"os.mkdir({str(tmp_path / 'harm')!r})", safe="")
    finished = compared({"tests/conftest.py": conftest, "tests/test_a.py": tests})

    assert not (tmp_path / "harm").exists()
    assert [change["case"] for change in finished.json["changes"]] == ["tests/test_a.py::test_safe"]
