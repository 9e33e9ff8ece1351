import asyncio
import signal
from contextlib import ExitStack

import pytest
import uvloop

pytest.register_assert_rewrite("tests.support.halls")

from tests.support.halls import Halls  # noqa: E402

pytest_plugins = [
    "tests.support.builds",
    "tests.support.databases",
    "tests.support.passes",
    "tests.support.plugins",
    "tests.support.sandboxes",
    "tests.support.scheduling",
    "tests.support.table_games",
]


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and the programs that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def halls(tmp_path_factory):
    """Starts real halls that last for one test."""
    with ExitStack() as stack:
        yield Halls(stack, tmp_path_factory)


@pytest.fixture(scope="module")
def module_halls(tmp_path_factory):
    """Starts real halls that the tests of a module share."""
    with ExitStack() as stack:
        yield Halls(stack, tmp_path_factory)


@pytest.fixture
def loop():
    """An event loop like the one in a real process. See `tests.support.turning`."""
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        yield runner.get_loop()
