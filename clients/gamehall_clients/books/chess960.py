"""The starting positions of Chess960, as a book."""

from typing import Final

import chess

from gamehall_clients.books.book import Book
from gamehall_clients.books.formats.chess_positions import opening_of

_POSITIONS: Final = 960


def chess960_book(seed: int | None = None) -> Book:
    """Without a seed, they are in the order of their standard numbers."""
    return Book(_POSITIONS, lambda number: opening_of(chess.Board.from_chess960_pos(number)), "chess960", seed)
