from contextlib import closing

import pytest

from tests.system.failover.nodes import frozen, joining, open_hall, wait_until_empty
from tests.system.failover.players import Duel, Guest, unharmed_crowd


@pytest.fixture(scope="module")
def hall(module_halls):
    return open_hall(module_halls)


def test_a_game_goes_on_without_a_matchmaker_and_the_waiting_client_is_paired_by_the_next(halls):
    hall = open_hall(halls)
    [matchmaker], [supervisor] = hall.processes("matchmaker"), hall.processes("serve")
    with closing(Guest(hall.port())) as one, closing(Guest(hall.port())) as another:
        duel = Duel(one, another)
        with closing(Guest(hall.port())) as waiting:
            assert duel.move()
            with joining(hall, "gateway", 2), frozen(supervisor):  # Which would replace the matchmaker at once.
                matchmaker.kill()
                duel.finish()
                assert not waiting.has_news()
            Duel(waiting, duel.other).finish()


def test_pairing_resumes_after_a_matchmaker_is_killed(hall):
    with unharmed_crowd(hall.port()) as load:
        with joining(hall, "gateway", 2):
            hall.processes("matchmaker")[0].kill()
        games = load.count().games
        load.until(lambda now: now.games > games + now.bots, "more games than were in play")


def test_games_outlive_a_referee_that_dies_while_there_is_no_matchmaker(hall):
    with unharmed_crowd(hall.port()), joining(hall, "referee", 2), frozen(*hall.processes("serve")):
        hall.processes("matchmaker")[0].kill()
        hall.processes("referee")[0].kill()
    wait_until_empty(hall)
