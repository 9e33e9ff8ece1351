"""Tournaments for more than two seats, in a hall on a fake clock."""

import json
from collections import Counter

import pytest

from gamehall_proto.errors import HallError
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.tokens import house_token
from gamehall_proto.tournament import MAX_FAULTS
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, restart_matchmaker, show, start, table
from tests.support.table_games import Picks
from tests.system.simulation.world import SECRET, World

pytestmark = pytest.mark.usefixtures("picks")

PICKS = {"ann": 9, "bob": 7, "cat": 5, "dan": 3, "zoe": 8, "picks-random": 6}


class Players:
    """Each always picks the same number."""

    def __init__(self, *names, house=0, gateways=1):
        self.world = World.hall(gateways=gateways, lobby={"resume_grace_s": 0})
        self.clients, self.deals, self.last_words = {}, {}, ""
        for name in names:
            self.join(name)
        for _ in range(house):
            self.join_house()

    def join(self, name, gateway=0):
        self.clients[JsonClient.login(self.world, name, gateway)] = name

    def join_house(self):
        client = JsonClient.login(self.world, "picks-random", token=house_token(SECRET), games=["picks"])
        self.clients[client] = "picks-random"

    def step(self, resigner=None, silent=None):
        for client, name in self.clients.items():
            for state in client.events("state"):
                self.deals[state["game"]] = state["view"]["deal"]
                if state["your_turn"] and name != silent:
                    move = {"do": "move", "position": state["position"], "action": PICKS[name]}
                    client.send(json.dumps({"do": "resign", "reason": self.last_words} if name == resigner else move))

    def play_out(self, resigner=None):
        for _ in range(200):
            if show(self.world)["head"]["status"] == "finished":
                return table(self.world)
            self.step(resigner)
        raise AssertionError(show(self.world))

    def hang_house(self, games):
        """Until that many games have ended. The others move in time."""
        for _ in range(200):
            if len(self.world.database.results) == games:
                return
            self.step(silent="picks-random")
            self.world.run(1)
        raise AssertionError(show(self.world))

    def bouts(self):
        return [bout for match in show(self.world)["matches"] for bout in match["bouts"]]

    def openings(self):
        return [Opening.FromString(result.entries[0]) for _, result in sorted(self.world.database.results.items())]


def test_a_table_plays_once_in_each_seat_and_points_go_by_place():
    players = Players("ann", "bob", "cat")
    start(players.world, "cat", "bob", "ann", game="picks")
    assert players.play_out() == [(1, "ann", 6), (2, "bob", 3), (3, "cat", 0)]
    seats = Counter((seat, each.name) for opening in players.openings() for seat, each in enumerate(opening.seats))
    assert list(seats.values()) == [1] * 9
    rows = show(players.world)["standings"]
    assert [(row["places"], row["mean_score"], row["wins"], row["losses"]) for row in rows] == [
        ([3, 0, 0], 18, 3, 0),
        ([0, 3, 0], 14, 0, 3),
        ([0, 0, 3], 10, 0, 3),
    ]


def test_players_who_stay_connected_get_a_new_seed_for_each_game():
    players = Players("ann", "bob", "cat")
    start(players.world, "ann", "bob", "cat", game="picks")
    players.play_out()
    assert len(set(players.deals.values())) == 3


def test_house_players_fill_the_table_and_take_places_but_are_not_ranked():
    players = Players("ann", "bob", "cat", house=2)
    start(players.world, "ann", "bob", "cat", game="picks", seats=5)
    assert players.play_out() == [(1, "ann", 20), (2, "bob", 15), (3, "cat", 0)]
    assert players.world.organise("tournament.check_in", tournament=1)["present"] == ["ann", "bob", "cat"]


def test_a_table_waits_for_its_house_player_and_nobody_forfeits():
    players = Players("ann", "bob")
    start(players.world, "ann", "bob", game="picks", absent_wait_s=1, busy_wait_s=1)
    players.world.run(40)
    assert show(players.world)["head"]["waiting_for"] == "A table waits for the house player picks-random."
    players.join_house()
    assert players.play_out() == [(1, "ann", 6), (2, "bob", 3)]


@pytest.mark.parametrize("roster", [("cat", "dan"), ("cat", "dan", "absent")])
def test_a_game_in_which_a_house_player_ran_out_of_time_is_played_again(roster):
    players = Players("cat", "dan", house=1)
    start(players.world, *roster, game="picks", options={"move_timeout_s": 5}, absent_wait_s=1)
    players.hang_house(games=1)
    assert not any(bout["points"] for bout in players.bouts())
    points = [("cat", 3), ("dan", 0)] if len(roster) == 2 else [("cat", 6), ("dan", 3), ("absent", 0)]
    assert [row[1:] for row in players.play_out()] == points
    assert len(players.openings()) == 4


def test_the_organiser_decides_a_game_whose_house_player_keeps_running_out_of_time():
    players = Players("cat", "dan", house=1)
    start(players.world, "cat", "dan", game="picks", options={"move_timeout_s": 5})
    players.hang_house(games=MAX_FAULTS)
    players.world.run(30)
    assert len(players.openings()) == MAX_FAULTS
    assert show(players.world)["head"]["waiting_for"].endswith("default-1: the house player picks-random forfeited")


def test_a_table_says_that_it_waits_for_a_house_player_that_is_here_but_plays_other_games():
    players = Players("ann", "bob")
    JsonClient.login(players.world, "chess-random", token=house_token(SECRET), games=["chess"])
    start(players.world, "ann", "bob", game="picks", default_player="chess-random")
    assert show(players.world)["head"]["waiting_for"] == "A table waits for the house player chess-random."


def test_the_others_play_on_for_their_places_when_one_resigns():
    players = Players("ann", "bob", "cat")
    start(players.world, "ann", "bob", "cat", game="picks")
    assert players.play_out(resigner="ann") == [(1, "bob", 6), (2, "cat", 3), (3, "ann", 0)]
    first = players.bouts()[0]
    assert (first["reason"], first["forfeits"]) == ("highest sum; ann resigned", {"0": "resigned"})
    assert show(players.world)["standings"][-1]["mean_score"] is None


@pytest.mark.parametrize("why", ["did not show up", "withdrew"])
def test_a_house_player_sits_in_for_a_missing_entrant_who_is_last_whatever_it_scores(why):
    players = Players("cat", "dan", house=1)
    start(players.world, "ann", "cat", "dan", game="picks", absent_wait_s=5)
    if why == "withdrew":
        players.world.organise("tournament.withdraw", tournament=1, name="ann")
    assert players.play_out() == [(1, "cat", 6), (2, "dan", 3), (3, "ann", 0)]
    assert {bout["reason"] for bout in players.bouts()} == {f"highest sum; ann {why}"}
    assert [(row["played"], row["no_show"]) for row in show(players.world)["standings"]] == [(3, False)] * 2 + [
        (0, True)
    ]
    assert "ann" not in {seat.name for opening in players.openings() for seat in opening.seats}


def test_an_entrant_who_is_alone_at_its_table_wins_without_play():
    players = Players("cat")
    start(players.world, "ann", "bob", "cat", game="picks", absent_wait_s=5)
    assert players.play_out() == [(1, "cat", 6), (2, "ann", 0), (2, "bob", 0)]
    assert not players.openings()


def test_a_game_is_played_again_if_the_hall_lost_one_of_its_players():
    players = Players("bob", "cat", gateways=2)
    players.join("ann", gateway=1)
    start(players.world, "ann", "bob", "cat", game="picks")
    players.world.with_role("gateway")[1].kill()
    del players.clients[next(client for client, name in players.clients.items() if name == "ann")]
    players.world.run(10)
    players.join("ann")
    assert players.play_out() == [(1, "ann", 6), (2, "bob", 3), (3, "cat", 0)]
    assert (len(players.openings()), len(players.world.database.rulings)) == (4, 1)


def test_a_table_goes_on_after_the_matchmaker_restarts():
    players = Players("ann", "bob", "cat")
    start(players.world, "ann", "bob", "cat", game="picks")
    for _ in range(3):
        players.step()
        restart_matchmaker(players.world)
    assert players.play_out() == [(1, "ann", 6), (2, "bob", 3), (3, "cat", 0)]
    assert len(players.openings()) == 3


def test_the_organiser_sets_a_tables_result_by_places_in_any_order_of_names():
    players = Players("ann", "bob", "cat")
    start(players.world, "ann", "bob", "cat", game="picks")
    players.play_out()
    players.world.organise("tournament.result", tournament=1, names=["cat", "ann", "bob"], places=[1, 0, 2], leg=2)
    assert table(players.world) == [(1, "ann", 4), (2, "bob", 3), (3, "cat", 2)]
    opening = players.openings()[1]
    ruling = players.world.database.rulings[opening.game]
    assert dict(zip((seat.name for seat in opening.seats), ruling.places, strict=True)) == {
        "cat": 1,
        "bob": 2,
        "ann": 3,
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"names": ["ann", "bob"], "points": [1, 0]}, "give a place to each at that table"),
        ({"names": ["ann", "bob", "cat"], "places": [1, 2]}, "a place for each of the 3 names"),
        ({"names": ["ann", "bob", "ANN"], "places": [1, 2, 3]}, "name each entrant once"),
        ({"names": ["ann", "bob", "cat"]}, "either points or places"),
    ],
)
def test_a_result_that_does_not_fit_the_table_is_refused(arguments, cause):
    start(world := World.hall(), "ann", "bob", "cat", game="picks")
    with pytest.raises(HallError, match=cause):
        world.organise("tournament.result", tournament=1, leg=1, **arguments)
    assert not show(world)["interventions"]


def test_a_latecomer_takes_a_house_players_place_and_its_table_is_played_again():
    players = Players("ann", "bob", "zoe", house=1)
    start(players.world, "ann", "bob", game="picks")
    while not players.bouts()[0]["points"]:
        players.step()
    players.world.organise("tournament.admit", tournament=1, name="zoe")
    assert players.play_out() == [(1, "ann", 6), (2, "zoe", 3), (3, "bob", 0)]


def test_the_estimate_counts_a_whole_rotation_and_every_seats_clock():
    spec = {"game": "picks", "roster": list("abcd"), "seats": 4, "options": {"clock_s": 10}}
    estimate = World.hall().organise("tournament.create", spec=spec)["estimate"]
    assert (estimate["rounds"], estimate["games_in_a_row"], estimate["play_s"]) == (1, 4, 4 * 4 * 10)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"seats": 2}, "picks is a game for 3 to 6, not 2"),
        ({"game": "chess", "seats": 3}, "chess is a game for 2, not 3"),
        ({"rules": "strict"}, "the strict rules are for games of two seats"),
        ({"format": "gauntlet"}, "a gauntlet is for games of two seats"),
        ({"games_per_pairing": 100}, "a table of 3 plays at most 99"),
    ],
)
def test_terms_that_do_not_suit_the_seats_are_refused(spec, cause):
    with pytest.raises(HallError, match=cause):
        create(World.hall(), "ann", "bob", "cat", **{"game": "picks", **spec})


class CalledPlayers(Players):
    def __init__(self, **spec):
        super().__init__("ann", "bob", "cat")
        create(self.world, "ann", "bob", "cat", game="picks", **spec)
        self.call()
        self.world.organise("tournament.start", tournament=1)

    def call(self, *calls):
        return self.world.organise("tournament.call", tournament=1, calls=calls)

    def play_next(self, starts_afresh=True, resigner=None):
        """Returns the game's deal."""
        while not (due := self.call()["due"]):
            self.world.run(1)
        call = {"place": due[0]["place"], "players": due[0]["players"], "starts_afresh": starts_afresh}
        while not (game := self.call(call)["called"][0])["is_over"]:
            call["game"] = game["game"]
            self.step(resigner)
        return self.deals[game["game"]]


def test_programs_that_start_afresh_share_a_seed_for_each_rotation_even_through_a_restart():
    players = CalledPlayers(games_per_pairing=6)
    deals = [players.play_next()]
    restart_matchmaker(players.world)
    deals += [players.play_next() for _ in range(5)]
    assert deals == [deals[0]] * 3 + [deals[3]] * 3 and deals[0] != deals[3]


def test_a_game_with_a_player_that_could_remember_never_has_the_shared_seed():
    players = CalledPlayers()
    first, second, third = players.play_next(), players.play_next(starts_afresh=False), players.play_next()
    assert first == third != second


def test_a_seed_that_was_published_is_not_used_again():
    players = CalledPlayers(games_per_pairing=6)
    deals = [players.play_next() for _ in range(4)]
    players.world.organise("tournament.replay", tournament=1, names=["ann", "bob"], leg=2)
    assert players.play_next() not in deals
    assert players.play_next() == deals[3]


def test_the_organisers_seed_and_the_report_tell_nothing_of_a_shared_seed():
    one, other = CalledPlayers(seed=1), CalledPlayers(seed=1)
    other.world.matchmaker.node.tournament_manager.store.heads[1].secret += "0"
    assert one.play_next() != other.play_next()
    secrets = one.world.matchmaker.node.tournament_manager.store.heads[1].secret, one.openings()[0].seed
    assert not any(str(secret) in json.dumps(show(one.world)) for secret in secrets)


def test_the_caller_is_told_which_players_are_default_players():
    [game] = CalledPlayers(seats=4).call()["due"]
    assert game["default_players"] == ["default-1"]


def test_the_words_of_a_forfeit_stay_out_of_the_report_while_its_game_is_sealed():
    players = CalledPlayers()
    players.last_words = "I hold the queen"
    players.play_next(resigner="ann")
    assert players.bouts()[0]["reason"] == "ann resigned"
    restart_matchmaker(players.world)
    assert "queen" not in json.dumps(show(players.world))
    for _ in range(2):
        players.play_next()
    assert players.bouts()[0]["reason"] == "highest sum; ann resigned: I hold the queen"


def fail_on(monkeypatch, is_bad_deal):
    apply = Picks.apply

    def apply_or_fail(game, seat, action):
        if is_bad_deal(game.deal):
            raise ValueError("seat 1 holds the queen")
        apply(game, seat, action)

    monkeypatch.setattr(Picks, "apply", apply_or_fail)


def test_a_game_whose_rules_fail_on_the_shared_seed_is_tried_with_another(monkeypatch):
    players = CalledPlayers()
    shared = players.play_next()
    fail_on(monkeypatch, lambda deal: deal == shared)
    while not (bout := players.bouts()[1])["points"] and bout["faults"] < 2:
        players.play_next()
    assert (bout["faults"], bout["points"]) == (1, [0, 2, 1])


def test_the_words_of_a_failure_stay_out_of_the_report_while_its_game_is_sealed(monkeypatch):
    players = CalledPlayers()
    fail_on(monkeypatch, lambda deal: True)
    [due] = players.call()["due"]
    players.call({"place": due["place"], "players": due["players"], "starts_afresh": True})
    while not players.bouts()[0]["faults"]:
        players.step()
    assert "queen" not in json.dumps(show(players.world))
    players.world.organise("tournament.cancel", tournament=1)
    assert "queen" in players.bouts()[0]["reason"]
