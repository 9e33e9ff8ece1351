"""Real children, watched on a fake clock."""

import signal
import sys

import pytest

from gamehall_bus.config.settings import BusSettings
from gamehall_bus.process.supervised import CHECKS_PER_HANG, START_S, STOP_MARGIN_S, Supervised
from tests.support.halls import PATIENCE_S, wait_until

BUS = BusSettings(hang_s=CHECKS_PER_HANG, drain_s=0)
"""One check a second."""
RUNS = """
import asyncio, sys, time
from gamehall_bus.process.stopping import on_stop_request
async def main():
    on_stop_request(lambda: %s, lambda: %s)
    await asyncio.Event().wait()
asyncio.run(main())
"""
NEVER_STARTS = "import time; time.sleep(999)"


class Watcher:
    def __init__(self, source):
        self.now = 0
        self.child = Supervised("child", [sys.executable, "-c", source], BUS, clock=lambda: self.now)

    def wait_until_it_runs(self):
        wait_until(lambda: self.child.check() or self.child.has_run, "a sign of life")

    def watch_for(self, seconds):
        for _ in range(int(seconds)):
            self.now += 1
            self.child.check()

    def exit_status(self):
        return self.child.process.wait(PATIENCE_S)


@pytest.fixture
def watch():
    watchers = []

    def start(source):
        watchers.append(Watcher(source))
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.child.process.kill()
        watcher.child.process.wait()
        watcher.child.close()


def test_a_child_whose_loop_is_stuck_is_killed_though_it_is_not_stopped(watch, caplog):
    watcher = watch(RUNS % ("time.sleep(999)", None))
    watcher.wait_until_it_runs()
    watcher.child.stop()

    watcher.watch_for(BUS.hang_s)
    assert not caplog.text
    watcher.watch_for(BUS.hang_s)

    assert watcher.exit_status() == -signal.SIGKILL
    assert "has hung for 8 s" in caplog.text
    assert watcher.child.report_unclean_stop()


@pytest.mark.parametrize("jump_s", [3600, -3600])
def test_a_pause_of_the_machine_or_a_jump_of_the_clock_is_no_hang(watch, caplog, jump_s):
    watcher = watch(RUNS % ("sys.exit()", None))
    watcher.wait_until_it_runs()
    watcher.child.process.send_signal(signal.SIGSTOP)

    watcher.now += jump_s
    watcher.watch_for(BUS.hang_s - 1)
    watcher.child.stop()

    assert watcher.exit_status() == 0
    assert not watcher.child.report_unclean_stop()
    assert not caplog.text


def test_a_start_may_take_longer_than_a_hang_but_not_for_ever(watch, caplog):
    watcher = watch(NEVER_STARTS)

    watcher.watch_for(START_S)
    assert not caplog.text
    watcher.watch_for(1)

    assert watcher.exit_status() == -signal.SIGKILL


def test_a_child_that_is_stopped_while_it_starts_has_lost_nothing(watch):
    watcher = watch(NEVER_STARTS)
    watcher.child.stop()
    assert watcher.exit_status() == -signal.SIGTERM
    assert not watcher.child.report_unclean_stop()


def test_a_child_whose_stop_is_overdue_is_told_to_leave_rather_than_killed(watch):
    watcher = watch(RUNS % (None, "sys.exit()"))
    watcher.wait_until_it_runs()
    watcher.child.stop()
    watcher.watch_for(STOP_MARGIN_S + 1)
    assert watcher.exit_status() == 0


def test_a_signal_to_the_child_alone_stops_it(watch):
    watcher = watch(RUNS % ("sys.exit(7)", None))
    watcher.wait_until_it_runs()
    watcher.child.process.terminate()
    assert watcher.exit_status() == 7


def test_a_signal_at_the_first_sign_of_life_is_a_clean_stop(watch):
    signals_itself = """
import signal
from gamehall_bus.process.parent import Parent
tell = Parent.tell
Parent.tell = lambda self, sign: (tell(self, sign), signal.raise_signal(signal.SIGTERM))
"""
    watcher = watch(signals_itself + RUNS % ("sys.exit()", None))
    assert watcher.exit_status() == 0
    assert not watcher.child.report_unclean_stop()
