from random import Random

import chess
import pytest

from gamehall_clients.books import BookError
from gamehall_clients.books.formats.chess_positions import position_of
from gamehall_clients.books.formats.epd import Epd
from gamehall_clients.books.formats.epd_screen import plain_position

E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq"
SHUFFLED = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w"


@pytest.mark.parametrize(
    ("ending", "counters"),
    [
        ("-", "0 1"),
        ("e3", "0 1"),
        ("- 3 9", "3 9"),
        ("- 0 0", "0 1"),
        ("-\t3  9 ; King's Pawn", "3 9"),
        ("- hmvc 3; fmvn 9;", "3 9"),
        ('- bm e5 c5; id "one; hmvc 7"; c0 "+0.3";fmvn 9;', "0 9"),
        ("-;D1 20 ;D2 600", "0 1"),
        ("- 3 9 ce 25;", "3 9"),
    ],
)
def test_a_line_may_have_counters_and_operations(read, ending, counters):
    assert read("a.epd", f"{E4} {ending}") == [{"fen": f"{E4} - {counters}", "moves": ""}]


def test_positions_are_read_as_python_chess_reads_them(read):
    board, fens, dice = chess.Board.from_chess960_pos(7), [], Random(1)
    while len(fens) < 200 and not board.is_game_over():
        fens.append(board.fen())
        board.push(dice.choice(list(board.legal_moves)))
    assert [opening["fen"] for opening in read("a.epd", "\n".join(fens), options={"chess960": True})] == fens


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "'hello' is not a position"),
        (E4, "is not a position"),
        ("8/8/8 w - -", "a position has 8 ranks"),
        ("4k4/8/8/8/8/8/8/R3K3 w - -", "'4k4' is not a rank of 8 squares"),
        ("4k3/8/8/8/8/8/8/R3K3 x - -", "the side to move is w or b"),
        ("4k3/8/8/8/8/8/8/R3K3 w X -", "'X' are not castling rights"),
        ("4k3/8/8/8/8/8/8/R3K3 w K -", "invalid_castling_rights"),
        ("4k3/8/8/8/8/8/8/4R1K1 w - -", "opposite_check"),
        ("R3k3/8/4K3/8/8/8/8/8 b - -", "already over: checkmate"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - hmvc 100;", "already over: fifty_moves"),
        (f"{E4} e9", "'e9' is not an en passant square"),
        (f"{E4} - -1 1", "'-1' is not a count of moves"),
        (f"{E4} - 0 1 moves e7e5", "only operations"),
        (f"{E4} - {E4} -", "a line has one position"),
        (f"{SHUFFLED} KQkq -", "such rights need chess960"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(read, line, cause):
    with pytest.raises(BookError, match=f"^a.epd, line 4: .*{cause}.*$"):
        read("a.epd", f"# mine\n{E4} -\n\n{line}\n{E4} -\n")


def test_rights_that_name_files_mean_chess960_unless_they_are_the_usual_ones(read):
    shuffled, usual = read("a.epd", f"{SHUFFLED} HFhf -\n{E4.replace('KQkq', 'HAha')} -")
    assert shuffled == {"fen": f"{SHUFFLED} KQkq - 0 1", "moves": "", "chess960": True}
    assert usual == {"fen": f"{E4} - 0 1", "moves": ""}


def damaged_line(dice):
    """Mostly a position of an opening with a few squares changed, and sometimes a sparse one."""
    board = chess.Board.from_chess960_pos(dice.choice([518, dice.randrange(960)]))
    rights = dice.choice(["-", "-", "KQkq", "Kq", "Q", "k", "KK", "HAha", "Gb", board.castling_shredder_fen()])
    if dice.random() < 0.5:
        board.set_board_fen(dice.choice(["k7/P7/1K6/8/8/8/7p/8", "kb6/p1p5/2P5/8/8/8/8/K6R", "7k/8/8/8/8/8/P7/K7"]))
    for _ in range(dice.randrange(5)):
        piece = dice.choice([None, *map(chess.Piece.from_symbol, "pnbrqkPNBRQK")])
        board.set_piece_at(dice.randrange(64), piece)
    ending = dice.choice(["", "", " 99 1", " 100 1", " hmvc 9; fmvn 2;", " hmvc 100;", ' id "a"; ce -5;', " fmvn x;"])
    return f"{board.board_fen()} {dice.choice('wb')} {rights} -{ending}\n"


@pytest.mark.parametrize("chess960", [False, True])
def test_the_quick_check_passes_only_lines_that_are_read_in_full_as_the_same_position(chess960):
    dice, epd = Random(1), Epd({"chess960": chess960}, None)
    lines = [damaged_line(dice) for _ in range(2000)]
    passed = {line: position for line in lines if (position := plain_position(line, chess960=chess960))}
    assert len(passed) > 50
    assert passed == {line: position_of(epd.board(line)) for line in passed}
