"""Draws boards. A game gets its own drawing with one row in `RENDERERS`."""

from collections.abc import Callable
from typing import Final

import chess
from click import style

_MARK_COLOURS: Final = {"X": "cyan", "O": "yellow", "B": "cyan", "W": "yellow"}


def _tictactoe(board: str, seat: str) -> str:
    if len(board) != 9:
        return board
    cells = [
        style(mark, fg=_MARK_COLOURS[mark], bold=True) if mark in _MARK_COLOURS else style(number, dim=True)
        for number, mark in enumerate(board, 1)
    ]
    return "\n ---+---+---\n".join("  " + " | ".join(cells[start : start + 3]) for start in (0, 3, 6))


def _chess(fen: str, seat: str) -> str:
    """White's pieces are capitals, and the viewer's side is at the bottom."""
    try:
        board = chess.Board(fen)
    except ValueError:
        return fen
    step = -1 if seat == "black" else 1
    rows = [
        f"  {style(rank + 1, dim=True)} " + " ".join(_square(board, file, rank) for file in range(8)[::step])
        for rank in range(8)[::-step]
    ]
    rows.append("    " + style(" ".join("abcdefgh"[::step]), dim=True))
    return "\n".join([*rows, "  Check."] if board.is_check() else rows)


def _square(board: chess.Board, file: int, rank: int) -> str:
    piece = board.piece_at(chess.square(file, rank))
    return style(piece.symbol(), fg="cyan" if piece.color else "yellow", bold=True) if piece else style(".", dim=True)


def _go(board: str, seat: str) -> str:
    rows = board.split("/")
    lines = ["    " + style("".join(f"{x:3}" for x in range(1, len(rows) + 1)), dim=True)]
    for y, row in enumerate(rows, 1):
        points = (style(c, fg=_MARK_COLOURS[c], bold=True) if c in _MARK_COLOURS else style(c, dim=True) for c in row)
        lines.append(style(f"{y:4}", dim=True) + "".join(f"  {point}" for point in points))
    return "\n".join(lines)


RENDERERS: Final[dict[str, Callable[[str, str], str]]] = {
    "chess": _chess,
    "go": _go,
    "tictactoe": _tictactoe,
}
"""By kind of game, a function of the `Board` header and the viewer's `Seat`, which is empty for an observer."""

HINTS: Final = {
    "chess": "Move with: move e2e4, or move Nf3. Offer or accept a draw with: draw",
    "go": "Place a stone by column and row with: move 3-4. Pass with: move pass",
    "tictactoe": "Three in a row loses. Mark a cell with: place N",
}
"""By kind of game, what a player is told at the start."""


def draw(kind: str, board: str, seat: str) -> str:
    return RENDERERS[kind](board, seat) if kind in RENDERERS else board
