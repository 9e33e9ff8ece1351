"""Divides the tests between CI's two passes, since there is no time to run all of them twice.

With `HALL_TEST_PASS=first`, a test that asks for an outside program gets none, and is put off. The pass writes down
the slow tests that passed. With `HALL_TEST_PASS=second`, every test but those runs.
"""

import os
from collections import defaultdict

from tests.support.halls import IS_FIRST_PASS, ROOT

_SLOW_S = 0.05
"""For a test, as the mean of its file, whose tests often share a hall."""
_DONE = ROOT / ".pytest_cache" / "slow-tests-done"


class _FirstPass:
    def __init__(self):
        self._passed = defaultdict(list)
        self._seconds = defaultdict(float)

    def pytest_runtest_logreport(self, report):
        self._seconds[report.fspath] += report.duration
        if report.when == "call" and report.passed:
            self._passed[report.fspath].append(report.nodeid)

    def pytest_report_teststatus(self, report):
        return ("put off", "-", "PUT OFF") if report.skipped else None

    def pytest_sessionfinish(self):
        slow = [tests for file, tests in self._passed.items() if self._seconds[file] > _SLOW_S * len(tests)]
        _DONE.parent.mkdir(exist_ok=True)
        _DONE.write_text("".join(f"{test}\n" for tests in slow for test in tests))


def pytest_configure(config):
    if IS_FIRST_PASS and not hasattr(config, "workerinput"):
        config.pluginmanager.register(_FirstPass())


def pytest_collection_modifyitems(config, items):
    if os.environ.get("HALL_TEST_PASS") == "second":
        done = set(_DONE.read_text().splitlines())
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in done])
        items[:] = [item for item in items if item.nodeid not in done]
