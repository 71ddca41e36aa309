"""The code that ends a test file: it runs the tests, and raises the first failure."""

NO_TEST_RAN = "No test ran."

WITH_UNITTEST = f"""
import sys
import unittest


class FirstFailure(unittest.TestResult):
    failure, passed = None, False

    def addSuccess(self, test):
        self.passed = True

    def addError(self, test, error):
        self.failure = self.failure or error[1]
        self.stop()

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(test, error)


outcome = FirstFailure()
unittest.defaultTestLoader.loadTestsFromModule(sys.modules[__name__]).run(outcome)
if outcome.failure:
    raise outcome.failure
if not outcome.passed:
    sys.exit({NO_TEST_RAN!r})
"""
_WITH_PYTEST = f"""
import os
import sys

import pytest


class FirstFailure:
    failure, passed = None, False

    def pytest_runtest_logreport(self, report):
        self.passed |= report.when == "call" and report.passed

    def pytest_exception_interact(self, call):
        self.failure = self.failure or call.excinfo.value
{{hooks}}

# Or pytest would import this file a second time.
sys.modules[os.path.splitext(os.path.basename(__file__))[0]] = sys.modules[__name__]
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
outcome = FirstFailure()
options = {{options}}
options += ["-pno:" + name for name in {{unwanted}}]
pytest.main([__file__] + options, [outcome])
if isinstance(outcome.failure, pytest.FixtureLookupError):
    sys.exit("{NO_TEST_RAN} There is no fixture `%s`." % outcome.failure.argname)
if outcome.failure:
    raise outcome.failure
if not outcome.passed:
    sys.exit({NO_TEST_RAN!r})
"""
_AWAITING = """
    def pytest_pyfunc_call(self, pyfuncitem):
        import asyncio, inspect

        test, given = pyfuncitem.obj, pyfuncitem.funcargs
        if inspect.iscoroutinefunction(test):
            names = set(inspect.signature(test).parameters) & set(given)
            asyncio.new_event_loop().run_until_complete(test(**{n: given[n] for n in names}))
            return True
"""
# They would keep from the output what a user is told, so each stays only for a file that uses it.
_NEEDED_FOR = {"logging": "caplog", "warnings": "mark.filterwarnings"}


def with_pytest(code: str, *, has_conftest: bool) -> str:
    """The conftest is loaded by its name, since a case has it under another."""
    options = ["-xs", "--assert=plain", "--noconftest", *(["-p", "conftest"] * has_conftest)]
    unwanted = ["cacheprovider", "faulthandler", "terminal"]
    unwanted += [plugin for plugin, word in _NEEDED_FOR.items() if word not in code]
    hooks = _AWAITING if "async def test" in code else ""
    return _WITH_PYTEST.format(hooks=hooks, options=options, unwanted=unwanted)
