"""A game for three goes on after a forfeit: what the leaver, the others and the spectators are told."""

import pytest

from tests.support.lobby_clients import JsonClient, TextClient
from tests.support.organiser import register, start
from tests.system.simulation.world import World

MOVE_S, GRACE_S = 60, 5
NAMES = ("ann", "bob", "cy")


class Player(JsonClient):
    """Remembers every event."""

    def __init__(self, world, gateway=0):
        super().__init__(world, gateway)
        self._heard = []

    def heard(self, kind):
        self._heard += self.events()
        return [event for event in self._heard if event["event"] == kind]

    @property
    def seat(self):
        return self.heard("start")[-1]["seat"]

    @property
    def state(self):
        return self.heard("state")[-1]

    def bid(self):
        self.do("move", action=self.state["legal"][0], position=self.state["position"])


@pytest.fixture
def world(installed):
    games = {"sealed_bids": {"rounds": 2, "move_timeout_s": MOVE_S}}
    return World.hall(referees=2, gateways=2, games=games, lobby={"resume_grace_s": GRACE_S})


def seated(world, game="sealed_bids", names=NAMES, **options):
    players = [Player.login(world, name, index % 2) for index, name in enumerate(names)]
    for player in players:
        player.do("seek", game=game, options=options)
    world.run(1)
    return players


def fail_over(world):
    next(referee for referee in world.with_role("referee") if referee.node.by_epoch).kill()
    world.start_referee()
    world.run(1)


def play_out(*players):
    while not players[0].heard("end"):
        next(player for player in players if "legal" in player.state).bid()
    return [player.heard("end")[-1] for player in players]


def drop(world, player):
    player.connection.disconnect()
    world.run(GRACE_S + 1)


LEAVINGS = {
    "resigned": lambda world, ann: ann.do("resign"),
    "protocol_error": lambda world, ann: ann.do("resign", reason="it bid 17", fault=True),
    "quit": lambda world, ann: ann.do("exit"),
    "kicked": lambda world, ann: world.organise("players.kick", name="ann"),
    "disconnected": drop,
}


@pytest.mark.parametrize("has_bid", [False, True], ids=["on its turn", "off its turn"])
@pytest.mark.parametrize("reason", LEAVINGS)
def test_the_others_are_told_of_a_forfeit_and_play_on_through_a_failover(world, reason, has_bid):
    ann, bob, cy = seated(world)
    forfeits, eve = [{"seat": ann.seat, "reason": reason}], Player.login(world, "eve")
    eve.do("observe", game=ann.state["game"])
    if has_bid:
        ann.bid()
    LEAVINGS[reason](world, ann)
    assert bob.state["forfeits"] == eve.state["forfeits"] == forfeits
    fail_over(world)
    end, _ = play_out(bob, cy)
    assert (end["reason"], end["forfeits"], end["places"][ann.seat]) == ("most_points", forfeits, 3)
    assert sum(end["scores"]) == 3
    assert eve.heard("end") == [end | {"result": None}]
    assert [sum(state["your_turn"] for state in each.heard("state")) for each in (ann, bob, cy)] == [1, 2, 2]


def test_the_words_of_a_forfeit_are_kept_back_until_the_game_is_over(world):
    ann, bob, cy = seated(world)
    LEAVINGS["protocol_error"](world, ann)
    assert "it bid 17" not in str(bob.heard("state"))
    assert play_out(bob, cy)[0]["message"] == "most points; ann forfeited: it bid 17"


def test_a_seat_that_runs_out_of_time_is_told_at_once_cannot_move_and_hears_the_result(world):
    ann, bob, cy = seated(world)
    first = ann.state
    bob.bid(), cy.bid()
    world.run(MOVE_S)
    assert ann.state["forfeits"] == [{"seat": ann.seat, "reason": "timeout"}]
    assert ann.seat not in ann.state["to_act"]
    late = ann.ask("move", action=first["legal"][0], position=first["position"])
    assert (late["error"], late["message"]) == ("not_your_turn", "you are out of the game")
    assert ann.error("resign") == "no_game"
    play_out(bob, cy)
    [end] = ann.heard("end")
    assert (end["result"], end["places"][ann.seat]) == ("loss", 3)
    problems = ann.do("connections")["connections"][0]["problems"]
    assert problems[0] == f"game {end['game']}: ann ran out of time"
    assert problems[0] not in problems[1:]


def test_a_seat_that_resumes_too_late_is_told_that_it_is_out_and_later_the_result(world):
    ann, bob, cy = seated(world)
    token = ann.heard("start")[0]["token"]
    drop(world, ann)
    back = Player.greet(world, 1)
    back.do("resume", token=token)
    assert (back.state["forfeits"], back.state["your_turn"]) == ([{"seat": ann.seat, "reason": "disconnected"}], False)
    end, _ = play_out(bob, cy)
    after = Player.greet(world)
    after.do("resume", token=token)
    assert back.heard("end") == after.heard("end") == [end | {"result": "loss"}]


def test_the_last_seat_left_wins_and_the_leavers_share_the_last_place(world):
    ann, bob, cy = seated(world)
    ann.do("resign"), bob.do("resign")
    [end] = ann.heard("end")
    assert (end["winners"], end["scores"], sorted(end["places"])) == ([cy.seat], None, [1, 2, 2])
    assert [each["seat"] for each in end["forfeits"]] == [ann.seat, bob.seat]


def test_a_leaver_may_start_another_game_at_once_and_hears_no_more_of_the_old_one(world):
    ann, bob, cy = seated(world)
    dee = Player.login(world, "dee")
    assert bob.error("play", opponent="dee") == "busy"
    ann.do("resign")
    game = ann.do("play", opponent="dee")["game"]
    fail_over(world)
    play_out(bob, cy)
    assert (ann.state["game"], ann.heard("end")) == (game, [])
    dee.do("resign")
    assert [(end["game"], end["result"]) for end in ann.heard("end")] == [(game, "win")]


def test_a_text_player_reads_who_is_out_and_then_the_places(world):
    ann = TextClient.login(world, "ann AUTO sealed_bids")
    bob, cy = seated(world, names=NAMES[1:])
    ann.do("RESIGN")
    state = ann.events("state")[-1]
    assert (state["Forfeit"], sorted(state["Turn"].split())) == ("ann resigned", ["bob", "cy"])
    assert ann.say("MOVE 1") == {"status": 409, "Reason": "you are out of the game"}
    end, _ = play_out(bob, cy)
    [told] = ann.events("end")
    rows = zip(end["places"], bob.heard("start")[0]["players"], end["scores"], strict=True)
    assert told["Place"].split(",") == sorted(f"{place} {name} {score}" for place, name, score in rows)
    assert (told["Result"], told["Reason"]) == ("loss", "most points; ann resigned")


def test_an_entrant_who_leaves_a_table_and_comes_back_plays_in_its_next_game(world):
    register(world, "ann", "secret")
    ann, bob, cy = Player.login(world, "ann", token="secret"), Player.login(world, "bob"), Player.login(world, "cy")
    start(world, *NAMES, game="sealed_bids", absent_wait_s=1, busy_wait_s=1)
    first = ann.state["game"]
    ann.do("exit")
    ann = Player.login(world, "ann", 1, token="secret")
    world.run(MOVE_S / 2)
    assert not ann.heard("start")
    assert not play_out(bob, cy)[0]["void"]
    world.run(1)
    assert first != ann.state["game"] == bob.state["game"]


def test_in_a_battle_who_lasts_longer_places_higher_even_through_a_failover(world):
    ann, bob, cy, dee = seated(world, "battle", [*NAMES, "dee"], width=12, height=12, time_limit_s=9, start_after=0.5)
    ann.do("resign")
    world.run(1)
    assert ann.state["forfeits"] == [{"seat": ann.seat, "reason": "resigned"}]
    assert ann.error("move", action=["mouse", 16, 14]) == "not_your_turn"
    bob.do("exit")
    world.run(5.5)  # Past a snapshot.
    fail_over(world)
    world.run(3)
    [end] = cy.heard("end")
    scores = [end["scores"][player.seat] for player in (ann, bob, cy, dee)]
    assert 0 < scores[0] < scores[1] < 90 < scores[2] == scores[3]
    assert [end["places"][player.seat] for player in (ann, bob, cy, dee)] == [4, 3, 1, 1]
    assert [player.heard("end")[0]["result"] for player in (ann, cy)] == ["loss", "draw"]
    assert [each["reason"] for each in end["forfeits"]] == ["resigned", "quit"]
