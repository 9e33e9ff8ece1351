"""A program has one core while it plays, next to none between games, and none while it is paused in one."""

import os

import pytest

from gamehall_clients.programs.launchers.meter import stat_fields
from gamehall_clients.programs.sandbox import throttle
from tests.support.turning import on_loop, turn_until

BUSY = "print()\nwhile time.process_time() < 20: pass"
UNDOES_ITS_PAUSE = """
    import ctypes, signal
    libc, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
    libc.timer_create(time.CLOCK_MONOTONIC, (ctypes.c_int * 16)(0, 0, signal.SIGCONT), ctypes.byref(timer))
    set_timer = lambda *_: libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 10**7, 0, 10**7), None)
    signal.signal(signal.SIGCONT, set_timer)  # A pause that finds its signal waiting stops the timer.
    set_timer()
    print()
    while time.process_time() < 20: pass
"""


def cores_of(run):
    lines = (line for process in run.processes() for task in process.glob("task/*/status") for line in task.open())
    return [line.split()[1] for line in lines if line.startswith("Cpus_allowed_list")]


def is_stopped(run):
    return stat_fields(run.processes()[0])[0] == b"T"


@pytest.fixture
def cores():
    if len(cores := sorted(os.sched_getaffinity(0))) < 2:
        pytest.skip("needs two cores")
    return cores


def test_every_thread_and_child_is_moved_to_the_new_core(sandboxes, loop, cores):
    source = "import threading; child = os.fork(); threading.Timer(60, int).start(); child or print()"
    run = sandboxes.once_it_prints(sandboxes.python(source), core=cores[0])
    turn_until(loop, lambda: cores_of(run) == [str(cores[0])] * 4)
    on_loop(loop, run.use_core, cores[1])
    turn_until(loop, lambda: cores_of(run) == [str(cores[1])] * 4 and not is_stopped(run))


def test_two_runs_that_are_given_no_core_get_one_each(sandboxes, cores):
    first, second = (cores_of(sandboxes.start(sandboxes.command("cat"))) for _ in range(2))
    assert first != second
    assert {*first, *second} <= set(map(str, cores))


def test_busy_program_is_paused_between_games_and_goes_on_in_the_next(sandboxes, loop, monkeypatch):
    monkeypatch.setattr(throttle, "_BURST_S", 0.02)
    run = sandboxes.once_it_prints(sandboxes.python(BUSY))
    on_loop(loop, run.rest)
    turn_until(loop, lambda: is_stopped(run))
    on_loop(loop, run.use_core, None)
    turn_until(loop, lambda: not is_stopped(run))
    assert run.check_limits() == ""


def test_paused_program_still_gets_a_moment_in_which_to_answer(sandboxes, loop, monkeypatch):
    monkeypatch.setattr(throttle, "_BURST_S", 0.02)
    monkeypatch.setattr(throttle, "_STOPPED_S", 0.2)
    run = sandboxes.once_it_prints(sandboxes.python("import signal; signal.signal(signal.SIGCONT, print);" + BUSY))
    on_loop(loop, run.rest)
    turn_until(loop, lambda: is_stopped(run))
    before = run.streams.printed_bytes
    turn_until(loop, lambda: run.streams.printed_bytes > before)


def test_program_that_undoes_its_pause_is_ended(sandboxes, loop, monkeypatch):
    monkeypatch.setattr(throttle, "_BURST_S", 0.02)
    monkeypatch.setattr(throttle, "_MAX_USED_WHILE_STOPPED_S", 0.02)
    run = sandboxes.once_it_prints(sandboxes.python(UNDOES_ITS_PAUSE))
    on_loop(loop, run.rest)
    assert str(sandboxes.end_of(run).exit) == "kept using the CPU between games, although it was paused"


def test_program_is_stopped_between_its_turns_and_goes_on_for_the_next(sandboxes, loop):
    run = sandboxes.once_it_prints(sandboxes.python(BUSY))
    for _ in range(2):
        on_loop(loop, run.pause)
        turn_until(loop, lambda: is_stopped(run))
        on_loop(loop, run.unpause)
        turn_until(loop, lambda: not is_stopped(run))
    assert run.check_limits() == ""


def test_program_that_undoes_its_pause_between_turns_is_ended(sandboxes, loop, monkeypatch):
    monkeypatch.setattr(throttle, "_MAX_USED_WHILE_STOPPED_S", 0.02)
    run = sandboxes.once_it_prints(sandboxes.python(UNDOES_ITS_PAUSE))
    on_loop(loop, run.pause)
    assert str(sandboxes.end_of(run).exit) == "kept using the CPU between its turns, although it was paused"


def test_what_a_program_uses_as_each_pause_begins_is_forgiven_and_the_rest_adds_up():
    pauses = throttle.PausesInPlay()

    def is_undone_by(used_s):
        pauses.begin(7)
        return pauses.are_undone(7 + used_s)

    assert not any(is_undone_by(0.09) for _ in range(100))
    assert [is_undone_by(0.3) for _ in range(3)] == [False, False, True]
