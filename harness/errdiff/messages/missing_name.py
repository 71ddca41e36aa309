"""Telling a test that asks for a name which a side lacks from an error of the library's."""

import re

from errdiff.model.observation import Frame, Observation

_LACKS = {
    "AttributeError": r"(?:has no|does not have the) attribute '(\w+)'",
    "ImportError": r"cannot import name '(\w+)'",
    "ModuleNotFoundError": r"No module named '([\w.]+)'",
    "TypeError": r"\b(_(?!_)\w+)\(\) (?:takes|missing|got) ",  # a private function's arguments
}
# A script may hold such a mistake on purpose. A test that fails of it doesn't.
_A_TEST_LACKS = _LACKS | {
    "NameError": r"name '(\w+)' is not defined",  # its import was let fail
    "TypeError": r"\b(\w+)\(\) (?:takes|missing|got) ",
}
_KEYWORD = re.compile(r"got an unexpected keyword argument '(\w+)'")
# What a test's own request passes through.
_LOOKUPS = ("__getattr__", "__getattribute__")
_MACHINERY = re.compile(r"<frozen importlib|/(?:importlib/\w+|mock|_pytest/monkeypatch)\.py$")


def missing_name(observation: Observation, statement: str, *, is_test: bool = False) -> str | None:
    """`statement` is the test's innermost. A name that the library itself misses doesn't count."""
    if not observation.exceptions:
        return None
    raised = observation.exceptions[0]
    keyword = _KEYWORD.search(raised.message) if raised.type == "TypeError" else None
    if keyword and re.search(rf"\b{keyword[1]}\s*=", statement):
        return keyword[1]
    pattern = (_A_TEST_LACKS if is_test else _LACKS).get(raised.type)
    lacks = re.search(pattern, raised.message) if pattern else None
    asking = [frame.file for frame in raised.frames if not _only_passes_on(frame)]
    is_the_tests = all(file == observation.script_path for file in asking[-1:])
    # A library that hides its frames leaves the test's last, so the name must stand there too.
    name = lacks[1].rpartition(".")[2] if lacks else ""
    if lacks and is_the_tests and (name in statement or name == "__init__"):
        return lacks[1]
    return None


def _only_passes_on(frame: Frame) -> bool:
    return frame.function.rpartition(".")[2] in _LOOKUPS or bool(_MACHINERY.search(frame.file))
