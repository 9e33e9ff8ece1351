"""Whatever happens to referees, no bot sees an error, a drop, a position out of sequence or a loss on time."""

import pytest

from tests.support.halls import wait_until
from tests.system.failover.nodes import MOVE_TIMEOUT_S, frozen, hand_overs, joining, open_hall, wait_until_empty
from tests.system.failover.players import unharmed_crowd


@pytest.fixture(scope="module")
def hall(module_halls):
    return open_hall(module_halls)


@pytest.fixture(autouse=True)
def load(hall):
    with unharmed_crowd(hall.port()) as load:
        before = hand_overs(hall)
        yield load
        wait_until(lambda: hand_overs(hall) > before, "a hand-over")
    wait_until_empty(hall)


def test_games_outlive_a_killed_referee(hall):
    with joining(hall, "referee"):
        hall.processes("referee")[0].kill()


def test_games_outlive_all_referees_killed_at_once(hall):
    with joining(hall, "referee", 2):
        for referee in hall.processes("referee"):
            referee.kill()


def test_games_outlive_a_successor_killed_in_the_middle_of_the_hand_over(hall):
    first, successor = hall.processes("referee")
    before = hand_overs(hall)
    with joining(hall, "referee", 2):
        successor.suspend()  # So that the hand-over can begin, but not end.
        first.kill()
        wait_until(lambda: hand_overs(hall) > before, "the hand-over to begin")
        successor.kill()


def test_a_frozen_referees_games_go_on_without_it_and_it_serves_again_when_woken(hall, load):
    sleeper, other = hall.processes("referee")
    with joining(hall, "referee"), frozen(sleeper):
        load.resumed()
    with joining(hall, "referee"):
        other.kill()


def test_nobody_loses_on_time_while_there_is_no_referee_for_longer_than_a_move_may_take(hall, load):
    with joining(hall, "referee", 2), frozen(*hall.processes("referee")):
        load.until(lambda now: now.longest_pause_ms > (MOVE_TIMEOUT_S + 0.5) * 1000, "the move time to pass")


def test_a_rolling_restart_costs_no_game(hall):
    for referee in hall.processes("referee"):
        with joining(hall, "referee"):
            referee.terminate()
        hall.wait_for_log(f"referee {referee.pid} exited with status 0")
