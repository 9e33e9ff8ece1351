"""A forfeit after a refused move, from the player's connection to the record."""

import json

import pytest

from gamehall_proto.queries.record import ReplayGame
from tests.support.lobby_clients import JsonClient
from tests.support.stored_games import run
from tests.system.simulation.world import World


class Table:
    """Ann is to move against Bob, at another gateway, and Eve watches."""

    def __init__(self, record):
        self.record, self.world = record, World.hall(referees=2, gateways=2)
        self.ann, self.bob, self.eve = (
            JsonClient.login(self.world, name, gateway) for name, gateway in (("ann", 0), ("bob", 1), ("eve", 1))
        )
        self.game = self.ann.do("play", opponent="bob", options={"move_timeout_s": 3})["game"]
        self.eve.do("observe", game=self.game)

    def forfeit(self):
        self.world.run(15)
        self.record.store(*self.world.database.results.values())
        forfeit = self.record.history.replay(ReplayGame(game=self.game))["forfeit"]
        return forfeit["sent"], forfeit["refused"]


@pytest.fixture
def table(sqlite):
    return Table(sqlite)


def test_a_loss_on_time_shows_the_last_refused_move_only_in_the_record(table):
    for action in (99, "thinking\x1b..."):
        assert table.ann.error("move", action=action, position=1).endswith("_action")
    assert table.forfeit() == ("thinking\x1b...", True)
    for other in (table.bob, table.eve):
        heard = json.dumps(other.messages())
        assert "timeout" in heard and "thinking" not in heard
    assert run(table.record, "games", "show", table.game).stdout.splitlines()[-2:] == [
        'The last move of ann was refused: "thinking\\u001b..."',
        "Why the game ended: time-out: no move within 3 s",
    ]


def test_a_refusal_is_forgotten_once_a_move_is_accepted(table):
    table.ann.error("move", action=99, position=1)
    table.ann.do("move", action=1, position=1)
    table.bob.do("move", action=2, position=2)
    assert table.forfeit() == (None, False)


def test_a_move_out_of_turn_is_not_blamed_for_a_later_loss_on_time(table):
    assert table.bob.error("move", action=5, position=1) == "not_your_turn"
    table.ann.do("move", action=1, position=1)
    assert table.forfeit() == (None, False)


def test_a_refused_move_outlives_the_referee(table):
    table.ann.error("move", action=99, position=1)
    next(referee for referee in table.world.with_role("referee") if referee.node.by_epoch).kill()
    assert table.forfeit() == (99, True)


def test_a_player_that_gives_up_after_a_refusal_has_it_on_record(table):
    table.ann.error("move", action=99, position=1)
    table.ann.do("exit")
    assert table.forfeit() == (99, True)


def test_a_move_that_never_reached_the_rules_is_kept_too(table):
    assert table.ann.error("move", action=5, position=77) == "stale_position"
    assert table.forfeit() == (5, True)


def test_only_the_start_of_a_long_move_is_kept(table):
    assert table.ann.error("move", action="x" * 3000, position=1)
    assert table.forfeit() == ('"' + "x" * 2047, True)
