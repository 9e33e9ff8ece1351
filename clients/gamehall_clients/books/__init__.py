"""Books of openings: EPD and PGN for chess, and SGF for Go.

`text` copies a book into a temporary file, its `Format` finds where each opening starts, and `checking` reads them all
once and finds the duplicates. After that only offsets are kept, and an opening is read again when it is played.
"""

from gamehall_clients.books.book import Book
from gamehall_clients.books.chess960 import chess960_book
from gamehall_clients.books.errors import BookError
from gamehall_clients.books.reading import open_book

__all__ = ["Book", "BookError", "chess960_book", "open_book"]
