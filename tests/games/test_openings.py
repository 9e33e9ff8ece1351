"""Games that start from opening moves, or from a position of Chess960."""

import chess
import pytest
from pydantic import ValidationError

from gamehall_games.chess import Chess, ChessOptions
from gamehall_games.conformance import check_game
from gamehall_games.game import Outcome
from gamehall_games.go.game import Go
from gamehall_games.go.options import GoOptions

INNER_ROOK = "rk2r2r/1ppppppp/8/8/8/8/1PPPPPPP/RK2R2R w AEae - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"


def test_the_opening_is_on_the_board_at_the_first_turn():
    game = Chess(2, ChessOptions(moves="e4  e7e5 Nf3"), 0)
    view = game.view(None)
    assert (view["moves"], view["last"], game.to_act, game.opening_plies()) == ("e2e4 e7e5 g1f3", "g1f3", (1,), 3)


def test_a_position_of_the_opening_counts_towards_a_repetition():
    game = Chess(2, ChessOptions(moves=SHUFFLE), 0)
    for move in SHUFFLE.split():
        game.apply(game.to_act[0], move)
    assert game.outcome == Outcome((), "threefold_repetition")


def test_an_opening_of_go_may_be_a_handicap():
    game = Go(2, GoOptions(size=3, moves="1-1 pass 3-3"), 0)
    assert (game.view(None)["board"], game.to_act, game.opening_plies()) == ("B../.../..B", (1,), 3)


@pytest.mark.parametrize(
    ("options_type", "options", "cause"),
    [
        (ChessOptions, {"moves": "e2e4 e2e4"}, "ply 2: you have no piece on e2"),
        (ChessOptions, {"moves": "0000"}, "ply 1: a move is a string"),
        (ChessOptions, {"moves": "f3 e5 g4 Qh4"}, "over after ply 4: checkmate"),
        (ChessOptions, {"moves": f"{SHUFFLE} {SHUFFLE} e2e4"}, "over after ply 8: threefold"),
        (ChessOptions, {"moves": "e4 " * 251}, "at most 250 plies"),
        (ChessOptions, {"fen": INNER_ROOK, "moves": "a1a2"}, "need chess960"),
        (GoOptions, {"moves": "1-1 1-1"}, "ply 2: 1-1 is occupied"),
        (GoOptions, {"moves": "10-1"}, "off the 9 x 9 board"),
        (GoOptions, {"moves": "pass pass"}, "over after ply 2: two_passes"),
        (GoOptions, {"moves": "1-1", "max_moves": 1}, "move_limit"),
    ],
)
def test_an_opening_that_cannot_be_played_on_is_refused(options_type, options, cause):
    with pytest.raises(ValidationError, match=cause):
        options_type(**options)


@pytest.mark.parametrize("options", [ChessOptions(moves=" ", chess960=False), GoOptions(moves="")])
def test_the_options_of_a_usual_game_do_not_mention_an_opening(options):
    assert not {"moves", "chess960"} & options.model_dump().keys()
    assert options.traits()["moves"] == ""


@pytest.mark.parametrize("notation", ["b1e1", "O-O"])
def test_in_chess960_the_king_castles_onto_its_rook_and_the_fen_keeps_the_rights(notation):
    game = Chess(2, ChessOptions(chess960=True, fen=INNER_ROOK), 0)
    assert "b1e1" in game.legal_actions(0)
    game.apply(0, notation)
    assert (game.view(None)["last"], game.view(None)["board"]) == (
        "b1e1",
        "rk2r2r/1ppppppp/8/8/8/8/1PPPPPPP/R4RKR b eq - 1 1",
    )


def test_games_with_an_opening_conform():
    fen = chess.Board.from_chess960_pos(0).fen()
    assert check_game(Chess, games=1, options=ChessOptions(chess960=True, fen=fen, moves="e2e4"))
    assert check_game(Go, games=1, options=GoOptions(size=5, moves="3-3"))
