"""The formats of books, one to a file."""

from typing import Final

from gamehall_clients.books.formats.epd import Epd
from gamehall_clients.books.formats.format import Format
from gamehall_clients.books.formats.pgn import Pgn
from gamehall_clients.books.formats.sgf import Sgf

FORMATS: Final[tuple[type[Format], ...]] = (Epd, Pgn, Sgf)
"""A game's last is taken for a file whose beginning and suffix tell nothing."""
