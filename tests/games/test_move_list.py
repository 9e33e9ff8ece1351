"""A journal's moves in the game's own notation."""

from contextlib import nullcontext
from unittest.mock import patch

import pytest

from gamehall_games.action_text import action_text
from gamehall_games.catalog import load_game
from gamehall_games.chess import Chess
from gamehall_games.game import Dice
from gamehall_games.move_list import MoveList, NotedMove
from gamehall_proto.journal import DRAW, LEAVE, MOVE, TICK, parting
from gamehall_proto.journal_pb2 import Opening
from tests.support.journals import Journal, result
from tests.support.table_games import Picks

pytestmark = pytest.mark.usefixtures("picks")


def listed(entries, rules=None):
    def set_up(opening):
        options = rules.options_type.model_validate_json(opening.options)
        return rules(len(opening.seats), options, opening.seed), options

    with patch("gamehall_games.move_list.set_up_here", set_up) if rules else nullcontext():
        moves = MoveList(Opening.FromString(entries[0]))
        return [*moves.book, *(move for entry in entries[1:] for move in moves.add(entry))]


def written(kind, moves, **more):
    return [(move.number, move.notation) for move in listed(result(1, kind, moves, **more).entries)]


@pytest.mark.parametrize(
    ("moves", "packed"),
    [
        (["f2f3", "e7e5", "g2g4", "d8h4"], False),
        (["F3", " e5", "g2-g4", "qh4"], False),
        ([b"f2:f3", b"e7:e5", b"g2:g4", b"d8:h4"], True),
    ],
)
def test_chess_reads_as_san_however_it_was_sent(moves, packed):
    assert written("chess", moves, packed=packed) == [(1, "f3"), (1, "e5"), (2, "g4"), (2, "Qh4#")]


def test_chess_counts_on_from_its_fen_and_begins_with_its_book():
    options = {"fen": "4k3/P7/8/8/8/8/8/4K2R b K - 0 23", "moves": "e8d7 e1g1"}
    assert listed(result(1, moves=["d7d6", "a7a8"], options=options).entries) == [
        NotedMove(1, "Kd7", 23, is_book=True),
        NotedMove(0, "O-O", 24, is_book=True),
        NotedMove(1, "Kd6", 24),
        NotedMove(0, "a8=Q", 25),
    ]


def test_castling_in_chess960_is_not_written_as_a_capture():
    options = {"chess960": True, "fen": "1k6/8/8/8/8/8/8/RK6 w A - 0 1"}
    assert written("chess", ["b1a1"], options=options) == [(1, "O-O-O")]


def test_go_numbers_every_move():
    moves = written("go", [b"5-5", b"pass"], packed=True, options={"moves": "3-3"})
    assert moves == [(1, "3-3"), (2, "5-5"), (3, "pass")]


def test_tic_tac_toe_names_its_cells():
    assert written("tictactoe", [5, 1, 8]) == [(None, "centre"), (None, "top left"), (None, "bottom")]


@pytest.mark.parametrize("knights", [3, 40])
def test_corral_reads_the_same_on_either_protocol(knights):
    plain, packed, dice = *(Journal("corral", packed=each, size=8, knights=knights) for each in (False, True)), Dice(1)
    actions = []
    while plain.game.outcome is None:
        [seat] = plain.game.to_act
        actions.append(plain.game.random_action(seat, dice))
        plain.move(seat, actions[-1])
        packed.add(MOVE, seat, bytes(number for square in actions[-1] for number in square))
    moves = listed(plain.entries)
    assert moves == listed(packed.entries) and moves[-1].notation.split() == ["barn"] * len(actions[-1])
    entered = len(actions[0]) - len(actions[1])
    first = f"40 knights, {entered} into the barn" if knights == 40 else "5,7 5,2 barn"
    assert moves[0].notation == first


@pytest.mark.parametrize(
    ("name", "is_public"), [("connect_four", True), ("nim", True), ("kuhn_poker", False), ("matrix_rps", False)]
)
def test_only_openspiels_open_games_have_notation(name, is_public):
    journal, actions = Journal(f"openspiel.{name}"), []
    for _ in range(2):
        seat = journal.game.to_act[0]
        actions.append(journal.game.legal_actions(seat)[0])
        journal.move(seat, actions[-1])
    assert [move.notation for move in listed(journal.entries)] == (actions if is_public else [None, None])


def test_an_offer_and_a_late_move_are_no_moves():
    journal = Journal("chess", clock_s=1)
    journal.add(DRAW)
    journal.move(0, "e4")
    journal.move(1, "nonsense", elapsed_ms=1001)
    assert listed(journal.entries) == [NotedMove(0, "e4", 1)]


def test_a_real_time_game_has_no_moves():
    journal = Journal("battle")
    journal.move(0, ["mouse", 20, 20])
    journal.add(TICK)
    assert listed(journal.entries) == []


def with_a_stand_in():
    journal = Journal("picks", seats=3, terms={"stand_ins": True})
    journal.add(LEAVE, 1, parting("resigned", ""))
    for seat in (0, 2, 0, 2):
        journal.move(seat, 7)
    return journal


def test_a_stand_ins_moves_are_listed_and_public_only_if_the_game_hides_nothing():
    journal = with_a_stand_in()
    assert listed(journal.entries) == [NotedMove(seat) for seat in (0, 1, 2) * 2]
    moves = listed(journal.entries, type("Open", (Picks,), {"hides_nothing": True}))
    assert moves == [NotedMove(turn % 3, str(pick)) for turn, pick in enumerate(journal.game.picks)]


def test_an_action_is_secret_while_others_are_still_choosing():
    game = type("Open", (Picks,), {"hides_nothing": True})(3, None, 1)
    game.to_act = (0, 1)
    assert game.public_notation(0, 7) is None


def test_a_variant_that_hides_something_does_not_inherit_public_moves():
    dark = type("Dark", (Chess,), {"hides_nothing": False})
    assert {move.notation for move in listed(result(1).entries, dark)} == {None}


def test_a_games_own_members_of_like_names_are_not_called():
    class Older(Picks):
        move_number = 3

        def notation(self, seat, action):
            return f"secretly {action}"

    assert listed(with_a_stand_in().entries, Older) == [NotedMove(seat) for seat in (0, 1, 2) * 2]


def spoils_the_game(game):
    game.picks, game.legal_actions = [], lambda seat: []


@pytest.mark.parametrize(
    "fault",
    [
        lambda game: 1 / 0,
        lambda game: exit(),
        lambda game: 7,
        lambda game: "x" * 41,
        lambda game: "a\n",
        spoils_the_game,
    ],
)
def test_after_a_fault_in_the_notation_the_moves_are_listed_without_it(fault):
    class Faulty(Picks):
        def public_notation(self, seat, action):
            return "fine" if len(self.picks) < 3 else fault(self)

    moves = listed(with_a_stand_in().entries, Faulty)
    assert moves == [NotedMove(seat, text) for text in ("fine", None) for seat in range(3)]


def test_rules_that_cannot_be_set_up_give_an_empty_list():
    assert listed(result(1).entries, type("Broken", (load_game("chess"),), {"__init__": None})) == []


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("roll", "roll"),
        (["drop", 3, None], "drop 3 null"),
        ({"to": [1, 2]}, '{"to":[1,2]}'),
        ([], "[]"),
        (" \n", '""'),
        ("a\x1b[2J\u202eb", "a [2J b"),
        ("x" * 100, "x" * 39 + "…"),
    ],
)
def test_any_action_becomes_one_short_line(action, text):
    assert action_text(action) == text
