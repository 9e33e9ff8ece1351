"""What a match adds to PGN and SGF."""

import io

import chess.pgn
import pytest
from sgfmill.sgf import Sgf_game

from gamehall_games.chess import Chess, ChessOptions
from gamehall_games.go.game import Go
from gamehall_games.go.options import GoOptions
from gamehall_proto.journal_pb2 import SeatClock
from gamehall_proto.notes import MoveNote, PlayedMove
from tests.support.stored_games import outside

BLITZ = SeatClock(base_ms=10_000, increment_ms=100)
PERIODS = SeatClock(base_ms=60_000, moves=40)
INNER_ROOK = "rk2r2r/1ppppppp/8/8/8/8/1PPPPPPP/RK2R2R b AEae - 0 9"
NOTED = PlayedMove(74, MoveNote(score=25, depth=11))


def exported(game, actions, played, clocks=()):
    for action in actions.split():
        game.apply(game.to_act[0], action)
    game.end_by_adjudication((0,))
    game.annotate(played, clocks)
    return game.export(["new", "old"], "new won", {})


def pgn(actions="e4", played=(NOTED,), clocks=(), **options):
    return exported(Chess(2, ChessOptions(**options), 0), actions, played, clocks)


@pytest.mark.parametrize(
    ("note", "comment"),
    [
        (MoveNote(score=25, depth=11), "+0.25/11 0.074s"),
        (MoveNote(score=-5, depth=1), "-0.05/1 0.074s"),
        (MoveNote(score=0), "0.00 0.074s"),
        (MoveNote(mate=2, depth=9), "+M3/9 0.074s"),
        (MoveNote(mate=-2, depth=9), "-M4/9 0.074s"),
        (MoveNote(depth=9), "?/9 0.074s"),
        (MoveNote(), "0.074s"),
        (None, "0.074s"),
    ],
)
def test_a_move_has_its_score_depth_and_time(note, comment):
    text = pgn("e5", [PlayedMove(74, note)], moves="e2e4")
    assert text.endswith(f"\n\n1. e4 {{book}} 1... e5 {{{comment}}} {{ new won }} 1-0\n")


@pytest.mark.parametrize(
    ("clocks", "tags"),
    [
        ([], {"TimeControl": "900+10"}),
        ([PERIODS, PERIODS], {"TimeControl": "40/60"}),
        ([SeatClock(move_ms=600_000)] * 2, {"TimeControl": "-"}),
        ([SeatClock(move_ms=901_000)] * 2, {"TimeControl": "1/901"}),
        ([BLITZ, PERIODS], {"WhiteTimeControl": "10+0.1", "BlackTimeControl": "40/60"}),
        ([SeatClock(), SeatClock(move_ms=500)], {"WhiteTimeControl": "-", "BlackTimeControl": "1/0.5"}),
    ],
)
def test_the_tags_give_each_sides_time(clocks, tags):
    headers = chess.pgn.read_game(io.StringIO(pgn(clocks=clocks))).headers
    assert {tag: text for tag, text in headers.items() if "TimeControl" in tag} == tags
    assert headers["Termination"] == "adjudication"


def test_a_game_of_chess960_is_read_back_as_one():
    text = pgn("O-O", chess960=True, fen=INNER_ROOK, moves="b8e8")
    read = chess.pgn.read_game(io.StringIO(text))
    assert (read.headers["Variant"], read.headers["SetUp"]) == ("Chess960", "1")
    assert [move.uci() for move in read.mainline_moves()] == ["b8e8", "b1e1"]


def test_sgf_has_the_same_comments_and_tells_of_odds():
    text = exported(Go(2, GoOptions(moves="3-3"), 0), "4-4 5-5", [NOTED, NOTED], [BLITZ, PERIODS])
    root, *moves = Sgf_game.from_string(text).get_main_sequence()
    assert [move.get("C") for move in moves] == ["book", "+0.25/11 0.074s", "+0.25/11 0.074s\n\nnew won"]
    assert root.get("RE") == "B+"
    assert root.get("OT") == "Black: 10 s, 0.1 fischer; White: 60 s, 60 s more every 40 moves"


def test_pgn_extract_accepts_all_of_it():
    fractions = SeatClock(base_ms=500, increment_ms=10, moves=40)
    games = [
        *(pgn(clocks=clocks) for clocks in ([BLITZ, BLITZ], [PERIODS, PERIODS], [BLITZ, PERIODS], [fractions] * 2)),
        pgn("O-O", chess960=True, fen=INNER_ROOK, moves="b8e8"),
        pgn("e5", chess960=True, moves="e2e4"),
    ]
    checked = outside("pgn-extract", "-s", text="\n".join(games))
    assert (checked.stdout.count("+0.25/11"), checked.stderr) == (len(games), "")
