import pytest

from gamehall_games.catalog import load_game
from gamehall_games.game import IllegalAction, MalformedAction


def after(cells):
    rules = load_game("tictactoe")
    game = rules(2, rules.options_type(), 0)
    for cell in cells:
        assert game.outcome is None
        game.apply(game.to_act[0], int(cell))
    return game


@pytest.mark.parametrize("line", ["123", "456", "789", "147", "258", "369", "159", "357"])
def test_whoever_completes_a_line_loses(line):
    first, second, *_ = (cell for cell in "123456789" if cell not in line)
    assert after(line[0] + first + line[1] + second + line[2]).outcome.winners == (1,)


def test_o_can_lose_too():
    assert after("142596").outcome.winners == (0,)


def test_a_line_on_the_ninth_move_loses():
    assert after("142567893").outcome.winners == (1,)


def test_a_full_board_without_a_line_is_a_draw():
    assert after("123546879").outcome.winners == ()


def test_x_moves_first_and_cells_count_row_by_row():
    game = after("27")
    assert (game.view(None), game.legal_actions(0)) == ({"board": ".X....O.."}, [1, 3, 4, 5, 6, 8, 9])


def test_a_taken_cell_is_illegal():
    with pytest.raises(IllegalAction, match="cell 5 is taken"):
        after("55")


@pytest.mark.parametrize("action", [0, 10, -1, True, 1.0, "1", None, [1]])
def test_anything_but_a_cell_is_malformed(action):
    with pytest.raises(MalformedAction):
        after("").apply(0, action)
