import io

import chess.pgn
import pytest
from pydantic import ValidationError

from gamehall_games.chess import Chess, ChessOptions
from gamehall_games.conformance import check_game
from gamehall_games.game import IllegalAction, Outcome

PROMOTING = "8/4P3/8/8/8/k7/7p/K7 w - - 0 1"
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
FOOLS_MATE = "f3 e5 g4 Qh4"


def played(moves="", fen=chess.STARTING_FEN):
    game = Chess(2, ChessOptions(fen=fen), 0)
    for move in moves.split():
        assert game.outcome is None
        game.apply(game.to_act[0], move)
    return game


def test_chess_conforms():
    assert check_game(Chess, games=1)


@pytest.mark.parametrize(
    ("fen", "notations", "uci"),
    [
        (chess.STARTING_FEN, "e2e4 E2:E4 e2-e4 e4 E4", "e2e4"),
        (chess.STARTING_FEN, "Nf3 nf3 NF3", "g1f3"),
        (PROMOTING, "e7e8 e7e8q e8=Q e8", "e7e8q"),
        (PROMOTING, "e7:e8N e8=N", "e7e8n"),
        (CASTLING, "e1g1 e1h1 O-O o-o 0-0", "e1g1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e5d6 exd6", "e5d6"),
    ],
)
def test_every_notation_gives_the_same_move(fen, notations, uci):
    assert {played(notation, fen).view(None)["last"] for notation in notations.split()} == {uci}


@pytest.mark.parametrize(
    ("moves", "action", "cause"),
    [
        *(("", junk, "a move is a string") for junk in (5, None, "", "0000", "--", "e2e9", "é4", "e4" * 99)),
        ("", "e7e5", "no piece on e7"),
        ("", "a1a1", "cannot move to a1"),
        ("", "e2e2", "cannot move to e2"),
        ("", "e2e4q", "become a queen"),
        ("", "Nf6", "not legal here"),
        ("e4 f5 Qh5", "a7a6", "leaves your king in check"),
        ("Nf3 a6 d4 a5", "Nd2", "ambiguous"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(moves, action, cause):
    game = played(moves)
    with pytest.raises(IllegalAction, match=cause):
        game.apply(game.to_act[0], action)
    assert game.view(None) == played(moves).view(None)


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        (chess.STARTING_FEN, FOOLS_MATE, Outcome((1,), "checkmate")),
        (chess.STARTING_FEN, "e4 e5" + " Nf3 Nf6 Ng1 Ng8" * 2, Outcome((), "threefold_repetition")),
        ("k7/8/1K6/8/8/8/2Q5/8 w - - 0 1", "Qc7", Outcome((), "stalemate")),
        ("k7/8/8/8/8/8/1q6/K7 w - - 0 1", "Kxb2", Outcome((), "insufficient_material")),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh2", Outcome((), "fifty_moves")),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh8", Outcome((0,), "checkmate")),
    ],
)
def test_a_game_ends_at_once(fen, moves, outcome):
    assert played(moves, fen).outcome == outcome


@pytest.mark.parametrize(("seat", "reason", "winners"), [(0, "timeout", ()), (1, "timeout", (0,)), (0, "quit", (1,))])
def test_a_fallen_flag_draws_against_a_bare_king(seat, reason, winners):
    game = played(fen="k7/8/1K6/8/8/8/8/7R w - - 0 1")
    game.forfeit(seat, reason)
    assert game.outcome.winners == winners


@pytest.mark.parametrize(
    ("fen", "cause"),
    [("", "fen"), ("8/8/8/8/8/8/8/K7 w - - 0 1", "missing_king"), ("k6R/8/1K6/8/8/8/8/8 b - - 0 1", "checkmate")],
)
def test_an_invalid_or_finished_position_is_refused(fen, cause):
    with pytest.raises(ValidationError, match=cause):
        ChessOptions(fen=fen)


def test_pgn_reads_back_with_users_text_as_text():
    game = played("O-O O-O-O", CASTLING)
    game.forfeit(0, "resigned")
    text = game.export(['a"]\\', "żółw"], 'gone\n[Result "1-0"] }', {"Event": "cup"})
    record = chess.pgn.read_game(io.StringIO(text))
    tags = [record.headers[tag] for tag in ("Event", "White", "Black", "Result", "Termination")]
    assert tags == ["cup", 'a"]\\', "żółw", "0-1", "normal"]
    assert record.end().comments == ['gone [Result "1-0"] )']
    assert record.end().board().fen() == game.view(None)["board"]
