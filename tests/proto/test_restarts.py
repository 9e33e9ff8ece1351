from types import SimpleNamespace

import pytest

from gamehall_proto.restarts import STEADY_S, Restarts


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


def test_the_delay_doubles_up_to_its_limit_while_runs_are_short(clock):
    restarts = Restarts(max_delay_s=1, clock=lambda: clock.now)
    assert [restarts.ended(started_at=0) for _ in range(6)] == [0.1, 0.2, 0.4, 0.8, 1, 1]


def test_the_wait_is_what_is_left_of_the_delay(clock):
    restarts = Restarts(clock=lambda: clock.now)
    assert restarts.wait_s == 0
    restarts.ended(started_at=0)
    clock.now = 0.05
    assert restarts.wait_s == 0.05
    clock.now = 1
    assert restarts.wait_s == 0


def test_a_steady_run_is_replaced_at_once_and_ends_the_crash_loop(clock):
    restarts = Restarts(clock=lambda: clock.now)
    restarts.ended(started_at=0)
    clock.now = STEADY_S
    assert (restarts.ended(started_at=0), restarts.ended(started_at=clock.now)) == (0, 0.1)


def test_only_false_starts_make_it_hopeless():
    restarts = Restarts(max_false_starts=2)
    for is_false_start in (False, True, False):
        restarts.ended(started_at=0, is_false_start=is_false_start)
    assert not restarts.is_hopeless
    restarts.ended(started_at=0, is_false_start=True)
    assert restarts.is_hopeless


def test_a_reset_forgets_every_failure(clock):
    restarts = Restarts(max_false_starts=1, clock=lambda: clock.now)
    restarts.ended(started_at=0, is_false_start=True)
    restarts.reset()
    assert (restarts.is_hopeless, restarts.wait_s, restarts.ended(started_at=0)) == (False, 0, 0.1)


def test_the_end_of_a_steady_process_does_not_cut_short_the_wait_for_another(clock):
    restarts = Restarts(clock=lambda: clock.now)
    restarts.ended(started_at=0)
    restarts.ended(started_at=-STEADY_S)
    assert restarts.wait_s == 0.1
