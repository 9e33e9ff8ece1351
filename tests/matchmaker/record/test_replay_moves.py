"""The notation and the clocks in a replay's steps."""

import itertools
import os

import pytest
from pydantic_core import to_json

from gamehall_matchmaker.record import replay_notation, stored_game
from gamehall_proto.journal import DRAW, EXTEND, LEAVE, MOVE, WAITED, parting
from gamehall_proto.journal_pb2 import MatchRules, SeatClock
from tests.support.journals import Journal, result
from tests.support.stored_games import run, stored
from tests.support.table_games import Picks

pytestmark = pytest.mark.usefixtures("picks")

RESIGNED = parting("resigned", "")
SEALED = {"seal_on": lambda opening: "It is sealed."}


def steps(journal, seat=None, **more):
    replay = stored(journal.result(), **more).replay(0, seat=seat)
    assert replay["trouble"] is None
    return replay["steps"]


def clocks(journal, **more):
    return [step["state"] and step["state"]["clocks_ms"] for step in steps(journal, **more)]


def test_each_page_has_its_notation_and_the_first_has_the_book(monkeypatch):
    monkeypatch.setattr(stored_game, "STEPS_PER_PAGE", 2)
    game = stored(result(1, moves=["e7e5", "g2g4", "d8h4"], options={"moves": "f2f3"}))
    start, *moves = (step for first in (0, 2) for step in game.replay(first)["steps"])
    assert start["book"] == [{"seat": 0, "notation": "f3", "number": 1, "book": True}]
    assert [(step["number"], step["notation"]) for step in moves] == [(1, "e5"), (2, "g4"), (2, "Qh4#")]


def test_the_command_shows_the_notation_beside_what_was_sent(sqlite):
    sqlite.store(result(1, moves=["e5", "g2g4", "d8h4"], options={"moves": "f2f3"}))
    shown = run(sqlite, "games", "show", 1).stdout
    assert all(text in shown for text in ("Opening: f3\n", 'Bob  "e5"\n', 'Bob  "d8h4"  Qh4#\n'))


def with_a_stand_in():
    journal = Journal("picks", seats=3, terms={"stand_ins": True}, clock_s=10)
    journal.move(0, 7)
    journal.add(WAITED, 1, elapsed_ms=10_050)
    for seat in (2, 0, 2):
        journal.move(seat, 7)
    return journal


@pytest.mark.parametrize("more", [{}, SEALED])
def test_a_page_without_states_has_all_the_rest_and_is_not_cut_short_by_them(monkeypatch, more):
    game = stored(with_a_stand_in().result(), **more)
    whole = game.replay(1)["steps"]
    monkeypatch.setattr(stored_game, "PAGE_BYTES", len(to_json([step | {"state": None} for step in whole])))
    assert game.replay(1)["more"]
    assert game.replay(1, has_states=False)["steps"] == [step | {"state": None} for step in whole]


def test_a_sealed_games_steps_say_only_who_moved():
    sealed = steps(with_a_stand_in(), **SEALED)
    assert not any("action" in step or "notation" in step for step in sealed)
    assert sealed[2]["stand_in_moves"] == sealed[4]["stand_in_moves"] == [{"seat": 1}]


def test_a_sealed_games_steps_have_the_public_notation_and_never_a_revealed_one(monkeypatch):
    monkeypatch.setattr(Picks, "reveal", lambda game: setattr(game, "deal", "revealed"))
    monkeypatch.setattr(Picks, "public_notation", lambda game, seat, action: "!" if game.deal == "revealed" else "pick")
    journal = with_a_stand_in()
    for more in (SEALED, {}):
        assert [step.get("notation") for step in steps(journal, **more)] == [None, "pick", None, "pick", "pick", "pick"]
    stand_in = {"seat": 1, "notation": "pick"}
    assert steps(journal, **SEALED)[4]["stand_in_moves"] == [stand_in]
    assert steps(journal)[4]["stand_in_moves"] == [{**stand_in, "action": journal.game.picks[4]}]


@pytest.mark.parametrize(
    "fault",
    [
        lambda game: 1 / 0,
        lambda game: game.picks.append(9),
        lambda game: ["long"],
        lambda game: os._exit(3),
        lambda game: sum(itertools.count()),
    ],
)
def test_a_faulty_notation_changes_nothing_else_in_a_replay(monkeypatch, fault):
    monkeypatch.setattr(replay_notation, "PLUG_IN_TIME_S", 0.1)
    sound = steps(journal := with_a_stand_in())
    monkeypatch.setattr(Picks, "public_notation", lambda game, seat, action: fault(game))
    assert steps(journal) == sound


@pytest.mark.parametrize(
    ("options", "last", "left_ms"),
    [
        ({}, (WAITED, 1, b"", 10_020), 0),
        ({}, (MOVE, 1, b'"e5"', 10_001), 0),
        ({"move_timeout_s": 4}, (WAITED, 1, b"", 4020), 6000),
        ({}, (LEAVE, 1, RESIGNED, 2500), 7500),
        ({}, (LEAVE, 1, RESIGNED, 99_000), 0),
        ({}, (EXTEND, 1, b"", 1500), 8500),
        ({}, (LEAVE, 0, RESIGNED, 0), 10_000),
    ],
)
def test_the_last_clocks_show_the_turn_that_never_ended(options, last, left_ms):
    journal = Journal("chess", clock_s=10, increment_s=2, **options)
    journal.move(0, "e4", elapsed_ms=1000)
    journal.add(*last)
    assert clocks(journal) == [[10_000, 10_000], [11_000, 10_000], [11_000, left_ms]]


def test_a_clock_stops_at_an_agreed_draw_and_not_at_its_offer():
    journal = Journal("chess", clock_s=10, increment_s=0)
    journal.add(DRAW, 0, elapsed_ms=700)
    journal.move(0, "e4", elapsed_ms=1000)
    journal.add(DRAW, 1, elapsed_ms=3000)
    assert clocks(journal) == [[10_000, 10_000], [10_000, 10_000], [9000, 10_000], [9000, 7000]]


def test_a_seat_of_a_match_with_no_clock_still_has_none():
    journal = Journal("chess", terms={"match": MatchRules(clocks=[SeatClock(move_ms=100), SeatClock(base_ms=500)])})
    journal.add(WAITED, 0, elapsed_ms=101)
    assert clocks(journal)[-1] == [None, 500]


def test_a_flag_stays_fallen_while_the_game_goes_on_but_a_seats_replay_is_as_it_was_sent():
    journal = with_a_stand_in()
    assert [each[1] for each in clocks(journal)] == [10_000, 10_000, 0, 0, 0, 0]
    assert {each[1] for each in clocks(journal, seat=0)} == {10_000}
