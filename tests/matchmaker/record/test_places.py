"""Scores, places and earlier forfeits: in the record's answers, in the commands and in the ratings."""

import json
from random import Random

import pytest
from openskill.models import PlackettLuce

from gamehall_games.catalog import load_game
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal import LEAVE, parting
from gamehall_proto.journal_pb2 import Ending, Forfeit, Opening, Seat
from gamehall_proto.places import places_by
from gamehall_proto.queries.record import ExportGame, ListRatings, ListStoredGames, ReplayGame
from gamehall_proto.record_pb2 import Ruling
from tests.support.journals import Journal, program_run
from tests.support.stored_games import run

NAMES = ["Ann", "Bob", "Cy", "Dan"]
NUMBERS = "numbers_for_six_in_a_game_with_a_long_name"
SCORED = {"winners": [1], "scores": [2.5, 7, 2.5, -1], "places": [2, 1, 2, 4]}


def ended(game, players=NAMES, **ending):
    """A rated game whose rules are not installed."""
    seats = [Seat(name=name, registered=True) for name in players]
    opening = Opening(game=game, kind="cards", options="{}", seats=seats, rated=True, tournament=1)
    return Result(
        game=game, entries=[opening.SerializeToString()], ending=Ending(reason="points", **ending).SerializeToString()
    )


def skills(record):
    return {row["name"]: (row["mu"], row["sigma"]) for row in record.history.ratings(ListRatings())["ratings"]}


def verdict(record, game=1):
    shown = run(record, "games", "show", game).stdout
    return shown[shown.index("Result: ") :].splitlines()


def test_the_list_the_replay_and_the_export_agree_on_scores_places_and_forfeits(sqlite):
    left = {"seat": 3, "reason": "quit", "detail": "bye"}
    sqlite.store(ended(1, **SCORED, earlier_forfeits=[Forfeit(**left)]))
    [listed] = sqlite.history.games(ListStoredGames())["games"]
    exported = json.loads(sqlite.history.export(ExportGame(game=1))["text"])
    for shown in (listed, sqlite.history.replay(ReplayGame(game=1)), exported):
        assert (SCORED | {"forfeits": [left], "sealed": None}).items() <= shown.items()


def test_a_game_or_a_ruling_with_only_winners_has_the_places_that_follow_from_them(sqlite):
    rulings = [Ruling(game=1, counts=True, winners=[3]), Ruling(game=2)]
    sqlite.store(ended(1, winners=[0, 2]), ended(2), rulings=rulings)
    games = sqlite.history.games(ListStoredGames())["games"]
    assert [(game["scores"], game["places"], game["ruling"]["places"]) for game in games] == [
        (None, [1, 1, 1, 1], None),
        (None, [1, 3, 1, 3], [2, 2, 2, 1]),
    ]


def test_the_commands_give_the_places_and_the_logs_of_all_below_the_first(sqlite):
    tied = ended(2, places=[1, 1, 3, 3], scores=[1, 1, 0, 0])
    sqlite.store(ended(1, **SCORED), tied, runs=[program_run(2, name, "hm") for name in NAMES])
    assert verdict(sqlite) == ["Result: Bob won (points)", "Places: 1. Bob (7), 2. Ann (2.5), 2. Cy (2.5), 4. Dan (-1)"]
    assert "(7)" in run(sqlite, "games", "list").stdout
    assert [line for line in verdict(sqlite, 2) if line.startswith(("Result", "The log"))] == [
        "Result: Ann, Bob drew (points)",
        "The log of Cy:",
        "The log of Dan:",
    ]


def test_a_rulings_places_come_before_those_that_were_played_for(sqlite):
    ruling = Ruling(game=1, counts=True, winners=[3], places=[4, 3, 2, 1], message="so ruled")
    sqlite.store(ended(1, **SCORED), rulings=[ruling])
    assert verdict(sqlite) == [
        "Result: Dan won (so ruled)",
        "Places: 1. Dan, 2. Cy, 3. Bob, 4. Ann",
        "Overruled. As played: points",
        "Places as played: 1. Bob (7), 2. Ann (2.5), 2. Cy (2.5), 4. Dan (-1)",
    ]
    assert list(skills(sqlite)) == ["dan", "cy", "bob", "ann"]


def test_ratings_follow_the_places_and_level_players_stay_level(sqlite):
    sqlite.store(ended(1, **SCORED))
    ann, bob, cy, dan = (skills(sqlite)[name.lower()] for name in NAMES)
    assert bob[0] > ann[0] > dan[0] and ann == cy


@pytest.mark.parametrize("places", [[4, 3, 1, 1], [1, 1, 3, 4, 5], [6, 4, 1, 1, 5, 1], [1, 2, 2, 2, 5, 6]], ids=str)
def test_a_shared_place_is_worth_more_than_the_next(sqlite, places):
    players = list("abcdef"[: len(places)])
    sqlite.store(ended(1, players, places=places))
    after = skills(sqlite)
    assert places_by([after[name][0] for name in players]) == places


def test_only_the_order_of_the_places_counts(sqlite):
    sqlite.store(ended(1, list("abcd"), places=[1, 2, 2, 4]), ended(2, list("efgh"), places=[1, 2, 2, 3]))
    assert [skills(sqlite)[name] for name in "abcd"] == [skills(sqlite)[name] for name in "efgh"]


def test_games_with_only_winners_are_rated_as_two_ranks_to_the_last_digit(sqlite):
    dice, model = Random(1), PlackettLuce()
    expected, results = {name.lower(): model.rating() for name in NAMES}, []
    for game in range(1, 61):
        players = dice.sample(list(expected), dice.randint(2, 4))
        winners = dice.sample(range(len(players)), dice.randint(0, len(players)))
        results.append(ended(game, players, winners=winners))
        ranks = [int(seat not in winners) for seat in range(len(players))]
        after = model.rate([[expected[name]] for name in players], ranks=ranks)
        expected |= {name: rating for name, [rating] in zip(players, after, strict=True)}
    sqlite.store(*results)
    assert skills(sqlite) == {name: (rating.mu, rating.sigma) for name, rating in expected.items()}


def test_a_game_that_went_on_after_the_hall_lost_a_player_is_not_rated(sqlite):
    sqlite.store(ended(1, **SCORED, earlier_forfeits=[Forfeit(seat=3, reason="hall_fault")]))
    assert sqlite.history.replay(ReplayGame(game=1))["why_unrated"] == "the hall lost one of its players"
    assert skills(sqlite) == {}


@pytest.fixture
def stand_ins_moves(installed, sqlite):
    """Ann's move is late. Fay resigns, and her stand-in makes the move that wins by the game's own rules."""
    journal = Journal(NUMBERS, seats=6, terms={"stand_ins": True}, move_timeout_s=1)
    journal.move(0, 5000, elapsed_ms=1001)
    for_ann = journal.game.highest
    journal.add(LEAVE, 5, parting("resigned", ""))
    for seat in range(1, 5):
        journal.move(seat, journal.game.highest + 1)
    sqlite.store(journal.result())
    return for_ann, journal.game.highest


def test_each_step_has_the_stand_ins_moves_that_followed_it(sqlite, stand_ins_moves):
    for_ann, for_fay = stand_ins_moves
    exported = json.loads(sqlite.history.export(ExportGame(game=1))["text"])
    for steps in (sqlite.history.replay(ReplayGame(game=1, start=1))["steps"], exported["steps"]):
        assert {step["step"]: step["stand_in_moves"] for step in steps if "stand_in_moves" in step} == {
            1: [{"seat": 0, "action": for_ann}],
            6: [{"seat": 5, "action": for_fay}],
        }
        assert [step.get("reason") for step in steps[:3]] == ["timeout", "resigned", None]
    shown = run(sqlite, "games", "show", 1).stdout
    assert f"Ann  5000, and is out: timeout\n         stand-in  Ann  {for_ann}\n" in shown
    assert "The last move of Ann came too late: 5000\nFrom then on the hall made random moves for Ann" in shown


def test_a_games_own_format_gives_no_win_to_a_stand_in(sqlite, stand_ins_moves, monkeypatch):
    rules = load_game(NUMBERS)
    monkeypatch.setattr(rules, "export_format", "txt")
    monkeypatch.setattr(rules, "overrule", lambda game, outcome: setattr(game, "outcome", outcome))
    monkeypatch.setattr(rules, "export", lambda game, *_: f"won by {game.outcome.winners}")
    assert sqlite.history.export(ExportGame(game=1))["text"] == "won by ()"
