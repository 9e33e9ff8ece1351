"""The hall lists and plays most moves itself. All that it says must be what python-chess would."""

import pickle
from copy import deepcopy

import chess
import pytest

from gamehall_games.chess import Chess, ChessOptions
from gamehall_games.chess.endings import outcome_of
from gamehall_games.game import Dice

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PERFT = [
    KIWIPETE,
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8",
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
]
RARE = {
    "en passant takes the checker": "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",
    "en passant is the only move": "k7/2Q5/8/8/3Pp3/4P3/8/4K3 b - d3 0 1",
    "a pawn on the seventh rank is pinned": "2b1r2k/3PP3/8/8/8/8/8/4K3 w - - 0 1",
    "a knight and a rook check": "4r2k/8/8/8/8/3n4/R7/4KB2 w - - 0 1",
}
CHESS960 = ["rr2k1rr/8/8/8/8/8/8/RR2K1RR w GBgb - 0 1", "1rk3r1/p6p/8/8/8/8/P6P/1R3KR1 w KQkq - 0 1"]


def start(fen, chess960=False):
    return Chess(2, ChessOptions(fen=fen, chess960=chess960), 0), chess.Board(fen, chess960=chess960)


def agreed_moves(game, board):
    view, legal = game.view(None), game.legal_actions(game.to_act[0])
    assert (view["board"], view["check"], game.outcome) == (board.fen(), board.is_check(), outcome_of(board))
    assert legal == [move.uci() for move in board.legal_moves], board.fen()
    return legal


@pytest.mark.parametrize(
    ("fen", "chess960"), [*((fen, False) for fen in (*PERFT, *RARE.values())), *((fen, True) for fen in CHESS960)]
)
def test_each_move_of_a_hard_position_and_of_its_mirror_agrees(fen, chess960):
    for either in (fen, chess.Board(fen, chess960=chess960).mirror().fen()):
        for move in agreed_moves(*start(either, chess960)):
            game, board = start(either, chess960)
            game.apply(game.to_act[0], move)
            board.push_uci(move)
            agreed_moves(game, board)


@pytest.mark.parametrize("seed", range(8))
def test_a_random_game_agrees(seed):
    dice, chess960 = Dice(seed), bool(seed % 2)
    game, board = start(chess.Board.from_chess960_pos(dice.below(960) if chess960 else 518).fen(), chess960)
    while (legal := agreed_moves(game, board)) and not game.outcome:
        game.apply(game.to_act[0], move := legal[dice.below(len(legal))])
        board.push_uci(move)
    assert game.view(None)["moves"] == " ".join(move.uci() for move in board.move_stack)


@pytest.mark.parametrize("fen", [*PERFT, *RARE.values()])
def test_only_a_legal_move_is_played_as_a_plain_one(fen):
    game, board = start(fen)
    moves = [chess.Move(origin, target) for origin in chess.SQUARES for target in chess.SQUARES]
    plain = {move for move in moves if game._position.legal.has_plain(move.from_square, move.to_square)}
    special = {move for move in board.legal_moves if board.is_castling(move) or board.is_en_passant(move)}
    assert plain == {move for move in board.legal_moves if not move.promotion} - special


@pytest.mark.parametrize(
    ("fen", "cycle", "plies"),
    [
        (chess.STARTING_FEN, "g1f3 g8f6 f3g1 f6g8", 8),
        ("r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1", "a1b1 a8b8 b1a1 b8a8", 10),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e1d1 e8d8 d1e1 d8e8", 9),
    ],
)
def test_a_position_recurs_only_with_the_same_rights(fen, cycle, plies):
    game, board = start(fen)
    for move in (cycle.split() * 3)[:plies]:
        assert game.outcome is None
        game.apply(game.to_act[0], move)
        board.push_uci(move)
    assert game.outcome == outcome_of(board) == ((), "threefold_repetition", None)


def test_two_spellings_of_a_move_leave_the_same_state():
    """That is how a rerun tells that a program played the same move."""
    game, board = start(KIWIPETE)
    for move in board.legal_moves:
        by_uci, by_san = deepcopy(game), deepcopy(game)
        by_uci.apply(0, move.uci())
        by_san.apply(0, board.san(move))
        assert pickle.dumps(by_uci) == pickle.dumps(by_san)
