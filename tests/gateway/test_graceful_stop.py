"""A gateway is told to stop while its players are in games."""

import pytest

from gamehall_gateway.graceful_stop import FAREWELL, RESUME_WAIT_S
from gamehall_proto.journal_pb2 import Ending
from tests.gateway.adapters.test_go_protocol import END_GAME, pair
from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.organiser import show, start
from tests.system.simulation.world import World

FINISH_S = 40
BYE = {"event": "bye", "error": "unavailable", "message": FAREWELL}


def hall(gateways=2, **settings):
    """Also its first gateway, which is the one to stop."""
    world = World.hall(referees=2, gateways=gateways, gateway={"finish_s": FINISH_S}, **settings)
    return world, world.with_role("gateway")[0]


def json_game(world, bob_at):
    ann, bob = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", bob_at)
    ann.do("play", opponent="bob")
    return ann, bob, [each.events("start")[0]["token"] for each in (ann, bob)]


def text_game(world):
    ann, bob = TextClient.login(world, "ann"), TextClient.login(world, "bob", -1)
    ann.do("PLAY bob")
    ann.messages(), bob.messages()
    return ann, bob


def resumed(world, token):
    client = JsonClient.greet(world, -1)
    client.do("resume", token=token)
    return client


def endings(world):
    world.run(2)
    return [Ending.FromString(result.ending) for result in world.database.results.values()]


def test_with_no_game_it_tells_its_clients_and_exits_at_once():
    world, gateway = hall()
    waiting, idle = JsonClient.login(world, "ann", auto="tictactoe"), JsonClient.greet(world)
    gateway.stop()
    assert waiting.events("bye") == idle.events() == [BYE]
    assert not gateway.alive


def test_a_player_who_can_resume_is_sent_away_and_charged_no_time_for_it():
    world, gateway = hall(games={"tictactoe": {"move_timeout_s": 3}})
    ann, bob, (token, _) = json_game(world, bob_at=1)
    gateway.stop()
    world.run(4)
    assert ann.events() == [BYE]
    ann = resumed(world, token)
    assert ann.events("state")[0]["time_ms"] > 2000
    world.run(0.5)
    assert not gateway.alive
    ann.do("move", action=5, position=1)
    assert bob.kinds() == ["state"]


def test_a_game_with_both_players_there_survives_when_its_referee_stops_too():
    world, gateway = hall()
    ann, _, tokens = json_game(world, bob_at=0)
    ann.do("move", action=5, position=1)
    gateway.stop()
    world.run(1)
    next(referee for referee in world.with_role("referee") if referee.node.by_epoch).stop()
    world.run(1)
    views = [resumed(world, token).events("state")[0]["view"] for token in tokens]
    assert views == [{"board": "....X...."}] * 2


def test_a_player_who_never_resumes_holds_it_up_briefly_and_is_not_blamed():
    world, gateway = hall(lobby={"resume_grace_s": 2})
    json_game(world, bob_at=1)
    gateway.stop()
    world.run(RESUME_WAIT_S + 1)
    assert not gateway.alive
    world.run(2)
    assert [ending.reason for ending in endings(world)] == ["hall_fault"]


@pytest.mark.parametrize("settings", [{"gateways": 1}, {"lobby": {"resume_grace_s": 0}}])
def test_a_player_with_nowhere_to_resume_finishes_where_it_is(settings):
    world, gateway = hall(**settings)
    ann, bob, _ = json_game(world, bob_at=0)
    gateway.stop()
    world.run(FINISH_S - 5)
    ann.do("resign")
    world.run(0.5)
    assert bob.kinds() == ["end", "bye"]
    assert not gateway.alive


def test_nobody_is_sent_away_until_the_matchmaker_is_back():
    world, gateway = hall()
    ann, _, (token, _) = json_game(world, bob_at=1)
    world.matchmaker.kill()
    gateway.stop()
    world.run(15)
    assert not ann.closed
    world.start_matchmaker()
    world.run(5)
    assert ann.events() == [BYE]
    assert resumed(world, token).kinds() == ["start", "state"]


def test_a_player_who_cannot_resume_finishes_its_game_and_gets_no_other():
    world, gateway = hall()
    ann, bob = TextClient.login(world, "ann AUTO"), JsonClient.login(world, "bob", 1, auto="tictactoe")
    world.run(1)
    gateway.stop()
    world.run(FINISH_S - 5)
    ann.messages()
    bob.do("resign")
    world.run(0.5)
    assert ann.kinds() == ["end", "bye"]
    assert not gateway.alive
    assert [ending.reason for ending in endings(world)] == ["resigned"]


def test_a_go_player_is_taken_through_the_end_of_its_game():
    world, gateway = hall(games={"go": {"size": 2}})
    black, white = pair(world)
    gateway.stop()
    black.say(b'"pass"')
    white.hear()
    assert (white.say(b'"pass"'), black.hear()) == ([END_GAME], [END_GAME])
    world.run(1)
    assert not black.connection.closed
    black.say(b'"OK"'), white.say(b'"OK"')
    world.run(0.5)
    assert not gateway.alive


@pytest.mark.parametrize("is_hurried", [False, True])
def test_a_game_that_outlasts_the_wait_ends_as_the_halls_fault(is_hurried):
    world, gateway = hall()
    ann, _ = text_game(world)
    gateway.stop()
    world.run(FINISH_S - 1)
    assert not ann.closed
    if is_hurried:
        gateway.call(gateway.node.hurry)
    else:
        world.run(1.1)
    assert ann.kinds() == ["bye"]
    assert [ending.reason for ending in endings(world)] == ["hall_fault"]


def test_it_takes_no_newcomer_and_the_hall_is_unhealthy_if_no_gateway_stays():
    world, gateway = hall(gateways=1)
    text_game(world)
    gateway.stop()
    world.run(0.1)
    assert JsonClient(world).events() == [BYE]
    assert world.matchmaker.node.availability.outage() == "no gateway is up"


def test_a_tournament_waits_for_entrants_who_were_sent_away_after_their_game():
    world, gateway = hall()
    ann, _ = TextClient.login(world, "ann"), TextClient.login(world, "bob")
    start(world, "ann", "bob", games_per_pairing=2, absent_wait_s=5)
    gateway.stop()
    world.run(1)
    ann.do("RESIGN")
    world.run(20)
    report = show(world)
    assert report["head"]["status"] == "paused"
    assert [bout["points"] is None for bout in report["matches"][0]["bouts"]] == [False, True]


def test_a_player_in_a_real_time_game_stays_since_the_game_would_not_wait():
    world, gateway = hall()
    ann, _ = JsonClient.login(world, "ann"), JsonClient.login(world, "bob", 1)
    ann.do("play", opponent="bob", game="battle", options={"width": 12, "height": 12, "time_limit_s": 5})
    gateway.stop()
    world.run(7)
    assert ann.kinds()[-2:] == ["end", "bye"]
