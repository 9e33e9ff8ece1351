"""Work that runs beside a hall ends with the error of either."""

import asyncio
import signal

import pytest

from gamehall.local.supervisor import Supervisor
from gamehall_bus.config.settings import Settings


@pytest.fixture
def supervisor():
    """It has no children."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    yield Supervisor(Settings())
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_a_failure_to_keep_the_hall_running_ends_the_work(supervisor, monkeypatch):
    def fail():
        raise OSError("no more processes")

    monkeypatch.setattr(supervisor, "_keep_alive", fail)
    with pytest.raises(OSError, match="no more processes"):
        supervisor.run(asyncio.Event().wait())


@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_an_error_of_the_work_comes_out_as_it_is(supervisor, error):
    async def work():
        raise error("the work failed")

    with pytest.raises(error, match="the work failed"):
        supervisor.run(work())
