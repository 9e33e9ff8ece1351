"""What the record tells of a game whose seed another game is still to use."""

import json
import re

import pytest

from gamehall_games.catalog import load_game
from gamehall_games.openspiel.adapter import NOTHING_PUBLIC
from gamehall_proto.errors import HallError
from gamehall_proto.journal import LEAVE, MOVE, TICK, parting
from gamehall_proto.journal_pb2 import Opening
from gamehall_proto.queries.record import ExportForReview, ExportGame, ListStoredGames, ReplayGame, ReviewGame
from gamehall_proto.record_pb2 import Page
from tests.support.journals import Journal, result
from tests.support.lobby_clients import JsonClient
from tests.support.organiser import create, restart_matchmaker, show
from tests.support.stored_games import run
from tests.system.simulation.world import World

DEAL = {"tournament": 1, "round": 1, "board": 1, "deal": 1}
"""With no page stored, a game of this deal is sealed."""


class Pairing:
    """Two games between programs that start afresh."""

    def __init__(self, record):
        self.record, self.world = record, World.hall()
        self.players = {name: JsonClient.login(self.world, name) for name in ("ann", "bob")}
        create(self.world, "ann", "bob", games_per_pairing=2)
        self.call()
        self.world.organise("tournament.start", tournament=1)

    def call(self, *calls):
        self.world.run(0.5)
        return self.world.organise("tournament.call", tournament=1, calls=calls)

    def start_next(self):
        [due] = self.call()["due"]
        self.call(call := {"place": due["place"], "players": due["players"], "starts_afresh": True})
        [game] = self.call(call)["called"]
        return game

    def play_next(self):
        game = self.start_next()
        for turn, square in enumerate((1, 2, 4, 5, 7)):
            self.players[game["players"][turn % 2]].do("move", action=square, position=turn + 1)
            self.world.run(0.2)
        self.call()
        return game["game"]

    def seed_of(self, game):
        return str(Opening.FromString(self.world.database.results[game].entries[0]).seed)

    def shown_seed(self, game):
        stored = self.world.database
        self.record.store(*stored.results.values(), pages=stored.pages.values(), rulings=stored.rulings.values())
        replay = self.record.history.replay(ReplayGame(game=game))
        assert (replay["seed"] is None) == bool(replay["sealed"])
        return replay["seed"]


def test_a_seed_is_told_only_when_the_last_game_that_shares_it_is_decided(record):
    pairing = Pairing(record)
    first = pairing.play_next()
    assert pairing.shown_seed(first) is None
    restart_matchmaker(pairing.world)
    assert pairing.shown_seed(first) is None
    second = pairing.play_next()
    record.store(pairing.world.database.results[second])
    assert record.history.replay(ReplayGame(game=second))["seed"] is None, "its page is not stored yet"
    assert pairing.shown_seed(first) == pairing.shown_seed(second) == pairing.seed_of(first)


def test_a_game_that_is_set_aside_stays_sealed_with_its_deal_and_a_cancelled_tournament_has_no_secrets(sqlite):
    pairing = Pairing(sqlite)
    first = pairing.play_next()
    pairing.world.organise("tournament.replay", tournament=1, names=["ann", "bob"], leg=1)
    again = pairing.play_next()
    assert pairing.seed_of(again) == pairing.seed_of(first)
    assert (pairing.shown_seed(first), pairing.shown_seed(again)) == (None, None)
    pairing.world.organise("tournament.cancel", tournament=1)
    assert pairing.shown_seed(first) == pairing.seed_of(first)


def test_neither_the_organiser_nor_the_log_is_told_a_secret_seed(sqlite, caplog):
    caplog.set_level("DEBUG", "gamehall_matchmaker")
    pairing = Pairing(sqlite)
    game = pairing.play_next()
    assert pairing.shown_seed(game) is None
    commands = [("list", "--json"), ("show", game, "--boards"), ("export", game)]
    listed, shown, exported = (run(sqlite, "games", *command).stdout for command in commands)
    seal = json.loads(listed)["sealed"]
    assert "pairing 1 of round 1 of tournament 1" in seal and seal in shown
    assert [step["action"] for step in json.loads(exported)["steps"]] == [
        1,
        2,
        4,
        5,
        7,
    ] and "  7  bottom left\n" in shown
    seats_view = sqlite.history.replay(ReviewGame(game=game, seat=0))
    assert seats_view["steps"][0]["state"]["your_turn"]
    told = [listed, shown, exported, seats_view, show(pairing.world), caplog.text]
    secret = json.loads(pairing.world.database.pages[1, 0, 0].json)["secret"]
    assert pairing.seed_of(game) not in str(told) and secret not in str(told)
    rerun = run(sqlite, "rerun", game, "--as", "ann", "--input", "-")
    assert (rerun.exit_code, rerun.stdout) == (2, "") and seal in rerun.stderr


def test_the_public_gets_a_spectators_states_and_nothing_that_a_seat_sent_or_saw(sqlite):
    refused = LEAVE, 9, parting("illegal_action", "you hold no queen", b'"queen"')
    sqlite.store(result(1, "tictactoe", [1, 5], last=refused, **DEAL))
    public, private = (sqlite.history.replay(request(game=1)) for request in (ReplayGame, ReviewGame))
    assert [step["state"] for step in public["steps"]] == [step["state"] for step in private["steps"]]
    assert not any("action" in step for step in public["steps"]) and public["formats"] == []
    assert "queen" in str(private) and "queen" not in str([public, sqlite.history.games(ListStoredGames())])
    for request in (ReplayGame(game=1, seat=0), ExportGame(game=1)):
        with pytest.raises(HallError, match=r"is sealed until .* only the organiser") as refusal:
            sqlite.history.handlers()[type(request)](request)
        assert refusal.value.code == "forbidden"


@pytest.mark.parametrize("loses_referee", [False, True])
def test_a_spectator_is_not_told_the_words_of_a_forfeit(loses_referee):
    pairing = Pairing(None)
    world, game = pairing.world, pairing.start_next()["game"]
    (spectator := JsonClient.login(world, "cy")).do("observe", game=game)
    world.run(0.5)
    if loses_referee:
        dying = next(referee for referee in world.with_role("referee") if referee.node.by_epoch)
        world.start_referee()
        world.run(1)
        dying.kill()
    pairing.players["ann"].do("resign", reason="I hold the queen")
    world.run(6)
    assert [end["message"] for end in spectator.events("end")] == ["ann resigned"]
    assert [end["message"] for end in pairing.players["bob"].events("end")] == ["ann resigned: I hold the queen"]


def test_the_public_gets_no_move_of_a_stand_in_and_the_organiser_no_plug_ins_own_format(installed, sqlite, monkeypatch):
    kind = "numbers_for_six_in_a_game_with_a_long_name"
    monkeypatch.setattr(load_game(kind), "export_format", "txt")
    journal = Journal(kind, seats=6, terms=DEAL | {"stand_ins": True})
    for seat in range(5):
        journal.add(LEAVE, seat, parting("resigned", "I hold the queen"))
    sqlite.store(journal.result(), result(2, **DEAL))
    public = str(sqlite.history.replay(ReplayGame(game=1)))
    assert "'action'" not in public and "queen" not in public
    assert [sqlite.history.export(ExportForReview(game=game))["format"] for game in (1, 2)] == ["json", "pgn"]


def test_the_replay_of_a_card_game_shows_every_hand_once_it_is_no_longer_sealed(sqlite):
    journal = Journal("openspiel.hearts", seats=4, terms=DEAL)
    journal.add(LEAVE, 0, parting("resigned", ""))
    sqlite.store(journal.result())

    def view(**asked):
        return sqlite.history.replay(ReplayGame(game=1, **asked))["steps"][0]["state"]["view"]

    assert view() == NOTHING_PUBLIC
    sqlite.store(pages=[Page(tournament=1, round=1, board=1, json="{}")])
    suits = [re.findall(r"\b[SHDC] ([2-9TJQKA]+)\b", text) for text in (view(), view(seat=2))]
    assert [len("".join(cards)) for cards in suits] == [52, 13]


def test_a_sealed_battle_keeps_its_fog_and_its_inputs_from_the_public(sqlite):
    journal = Journal("battle", terms=DEAL, width=12, height=12, exploring=True)
    seen = json.loads(journal.play.state(None))
    journal.add(MOVE, 0, b'["mouse", 3, 4]')
    journal.add(TICK)
    journal.add(LEAVE, 0, parting("resigned", ""))
    sqlite.store(journal.result())
    start, tick, _ = sqlite.history.replay(ReplayGame(game=1))["steps"]
    assert (start["state"], tick["deeds"]) == (seen, [])
    sqlite.store(pages=[Page(tournament=1, round=1, board=1, json="{}")])
    start, tick, _ = sqlite.history.replay(ReplayGame(game=1))["steps"]
    assert start["state"] != seen and tick["deeds"]
