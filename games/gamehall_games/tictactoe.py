"""Misère tic-tac-toe."""

from functools import cache
from typing import Final

from gamehall_games.game import Game, IllegalAction, Json, MalformedAction, Options, Outcome

MARKS: Final = "XO"
EMPTY: Final = "."
_CELLS: Final = ("top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right")
_LINES: Final = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


@cache  # There are fewer than 20,000 boards.
def has_line(board: str) -> bool:
    return any(board[a] == board[b] == board[c] != EMPTY for a, b, c in _LINES)


class TicTacToe(Game):
    """X and O take turns to mark an empty cell, X first. Whoever completes three in a row loses. A full board with
    no such line is a draw.

    An action is a cell's number, 1 to 9, row by row from the top left. The view's `board` is nine characters in that
    order, each `X`, `O` or `.`.
    """

    __slots__ = ("_board",)

    title = "Tic-tac-toe"
    summary = "Three in a row loses."
    emblem = "tictactoe.svg"
    seat_names = MARKS
    seat_colours = ("light-dark(#26221b, #ebe7dd)", "light-dark(#1f6b4d, #62c29a)")
    hides_nothing = True
    rematch_swaps_seats = False

    def __init__(self, seats: int, options: Options, seed: int) -> None:
        super().__init__(seats, options, seed)
        self._board = EMPTY * 9

    @classmethod
    def longest(cls, options: Options) -> int:
        return 9

    def apply(self, seat: int, action: Json) -> None:
        if type(action) is not int or not 1 <= action <= 9:
            raise MalformedAction("a move is a cell's number, from 1 to 9")
        if self._board[action - 1] != EMPTY:
            raise IllegalAction(f"cell {action} is taken")
        self._board = self._board[: action - 1] + MARKS[seat] + self._board[action:]
        self.to_act = (1 - seat,)
        if has_line(self._board):
            self.outcome = Outcome((1 - seat,), "three_in_a_row")
        elif EMPTY not in self._board:
            self.outcome = Outcome((), "board_full")

    def view(self, seat: int | None) -> Json:
        return {"board": self._board}

    def legal_actions(self, seat: int) -> list[int]:
        return [cell for cell, mark in enumerate(self._board, 1) if mark == EMPTY]

    def public_notation(self, seat: int, action: Json) -> str | None:
        return _CELLS[action - 1] if self.hides_nothing else None
