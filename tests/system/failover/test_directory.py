"""The matchmaker's directory and the referees agree again after a failure."""

import pytest

from tests.system.failover.nodes import frozen, joining, open_hall, shares_of, wait_for_games, wait_for_status
from tests.system.failover.players import duels


@pytest.fixture(scope="module")
def hall(module_halls):
    return open_hall(module_halls, {"corral.move_timeout_s": 0})


@pytest.fixture(autouse=True)
def ten_games(hall):
    wait_for_games(hall, 0, 0)
    with duels(hall.port(), 10):
        wait_for_games(hall, 5, 5)
        yield


def test_a_referee_that_was_frozen_rejoins_empty(hall):
    with joining(hall, "referee"), frozen(hall.processes("referee")[0]):
        wait_for_games(hall, 10)
    wait_for_games(hall, 0, 10)
    with duels(hall.port(), 1):
        wait_for_games(hall, 1, 10)


def test_a_restarted_matchmaker_lists_what_the_referees_hold(hall):
    with joining(hall, "referee", 2):
        hall.processes("matchmaker")[0].kill()
    wait_for_games(hall, 5, 5)


def test_a_restarted_matchmaker_finds_the_games_of_a_referee_that_died_meanwhile(hall):
    with joining(hall, "referee", 2), frozen(*hall.processes("serve")):
        hall.processes("matchmaker")[0].kill()
        hall.processes("referee")[0].kill()
    wait_for_status(hall, lambda status: sum(shares_of(status)) == status["games"] == 10, "all ten games")
