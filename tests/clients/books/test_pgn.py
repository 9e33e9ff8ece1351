import re

import chess
import pytest

from gamehall_clients.books import BookError

TWO = ["e2e4 e7e5", "d2d4"]
SHUFFLED = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n1. e4 e5 1/2-1/2\n\n[Event "b"]\n\n1. d4 *\n',
        '[Event "a"]\n1.e4 e5\n[White "b"]\n1.d4',
        '[Event "a"]\n\n[Site "a"]\n\n1. e4\n\n1... e5 1-0 {won}\n\n[Event "b"][Site "b"] 1. d4 0-1',
        '[Event "the "big" one]\\"]\n[Variant "Standard"]\n[FEN ""]\n1. e4 e5 *\n[Event ""]\n1. d4 *',
        "1. e4 e5\n1. d4\n",
        "e2e4 e7-e5 *\nd4 *\n",
        "{ A book\n[of mine] }\n% escaped {\n1. e4! $1 {a ( ; 1-0\n1. c4 *\n[%eval 1]} 1. ... e5?! +/- ; {\n1. d4 = *",
        "1. e4 (\n1. c4 {)} c5 (1... e5) *\n) (1. a3) e5 *\n1. d4 (1. e4) *",
    ],
)
def test_the_main_line_of_each_game_is_an_opening(read, text):
    assert read("a.pgn", text) == [{"fen": chess.STARTING_FEN, "moves": moves} for moves in TWO]


def test_a_game_may_start_from_a_position_with_black_to_move(read):
    fen = "r3k3/8/8/8/8/8/8/4K2R b Kq - 0 12"
    openings = read("a.pgn", f'[FEN "{fen}"]\n\n[FEN "{fen}"]\n[SetUp "1"]\n\n12... 0-0-0 13. O-O *')
    assert openings == [{"fen": fen, "moves": ""}, {"fen": fen, "moves": "e8c8 e1g1"}]


@pytest.mark.parametrize("variant", ["Chess960", "fischerandom", "chess 960"])
def test_a_variant_tag_turns_chess960_on(read, variant):
    [opening] = read(
        "a.pgn", f'[Variant "{variant}"]\n[FEN "{SHUFFLED}"]\n1. Nf3 a6 2. Ne3 a5 3. c3 a4 4. Qc2 a3 5. O-O-O *'
    )
    assert (opening["chess960"], opening["moves"][-4:]) == (True, "g1f1")


def test_plies_cut_whole_games_down_to_openings(read):
    assert [each["moves"] for each in read("a.pgn", "1. e4 e5 2. Qh5 Ke7 3. Qxe5# 1-0\n1. d4 *", plies=2)] == TWO


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1. e4 e4", "Black's move 1: e4 is not legal here"),
        ("1. Nf3 a6 2. d4 a5 3. Nd2", "White's move 3: Nd2 is ambiguous"),
        ("1. e4 --", "'--' is not a move"),
        ("1. e4 )", "')' is not a move"),
        ("1. e4 \x1b[2J", "a tag is written as"),
        ("1. e4 {", "a comment is never closed"),
        ("1. e4 (1. d4 *", "a variation is never closed"),
        ("1. e4 * 1. d4 *", "'d4' follows the end of a game"),
        ("1. f3 e5 2. g4 Qh4#", "the game is already over after Qh4#: checkmate"),
        (SHUFFLE * 2 + "e4", "the game is already over after Ng8: threefold_repetition"),
        ('[Site "a', "a tag is written as"),
        ('[Variant "Atomic"]', "the variant 'Atomic' is neither"),
        ('[FEN "8/8/8/8/8/8/8/8 w - -"]', "the position is invalid"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(read, line, cause):
    with pytest.raises(BookError, match=f"^a.pgn, line 5: {re.escape(cause)}.*$"):
        read("a.pgn", f'[Event "a"]\n1. e4 *\n[Event "b"]\n\n{line}\n\n[Event "c"]\n1. d4 {{fine}} *\n')


def test_an_opening_that_is_too_long_asks_for_plies(read):
    with pytest.raises(BookError, match="at most 250 plies, and this has 252; give --plies"):
        read("a.pgn", SHUFFLE * 63)
