"""Draws boards. A game gets its own drawing with one entry in `RENDERERS`."""

from collections.abc import Callable
from typing import Final

from click import style

_MARK_COLOURS: Final = {"X": "cyan", "O": "yellow"}


def _tictactoe(board: str, seat: str) -> str:
    if len(board) != 9:
        return board
    cells = [
        style(mark, fg=_MARK_COLOURS[mark], bold=True) if mark in _MARK_COLOURS else style(number, dim=True)
        for number, mark in enumerate(board, 1)
    ]
    return "\n ---+---+---\n".join("  " + " | ".join(cells[start : start + 3]) for start in (0, 3, 6))


RENDERERS: Final[dict[str, Callable[[str, str], str]]] = {
    "tictactoe": _tictactoe,
}
"""By kind of game, a function of the `Board` header and the viewer's `Seat`, which is empty for an observer."""

HINTS: Final = {
    "tictactoe": "Three in a row loses. Mark a cell with: place N",
}
"""By kind of game, what a player is told at the start."""


def draw(kind: str, board: str, seat: str) -> str:
    return RENDERERS[kind](board, seat) if kind in RENDERERS else board
