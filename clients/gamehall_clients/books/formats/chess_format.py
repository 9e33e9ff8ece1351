"""A format of books for chess."""

from abc import abstractmethod

import chess

from gamehall_clients.books.formats.chess_positions import opening_of, position_of
from gamehall_clients.books.formats.format import Format, Opening


class ChessFormat(Format):
    game = "chess"
    set_by_book = ("fen", "moves")

    @property
    def is_chess960(self) -> bool:
        """Whether the user says so of the whole book."""
        return bool(self.options.get("chess960"))

    @abstractmethod
    def board(self, text: str) -> chess.Board:
        """At the end of the opening, with its moves on the stack. Raises `BadOpening`."""

    def read(self, data: bytes) -> Opening:
        return opening_of(self.board(data.decode(errors="replace")))

    def position(self, data: bytes) -> bytes:
        return position_of(self.board(data.decode(errors="replace")))
