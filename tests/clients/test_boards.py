import chess
import pytest
from click import unstyle

from gamehall_clients.terminal.boards import draw


@pytest.mark.parametrize(
    ("seat", "bottom"),
    [("", ["1RNBQKBNR", "abcdefgh"]), ("white", ["1RNBQKBNR", "abcdefgh"]), ("black", ["8rnbkqbnr", "hgfedcba"])],
)
def test_a_chess_board_is_drawn_from_the_viewers_side(seat, bottom):
    assert unstyle(draw("chess", chess.STARTING_FEN, seat)).replace(" ", "").split()[-2:] == bottom
