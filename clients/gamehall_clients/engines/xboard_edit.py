"""python-chess insists on XBoard's `setboard` command, which engines such as Fairy-Max lack. They have `edit`."""

import chess

from gamehall_clients.engines.xboard_failures import FailingOnceXBoardProtocol


class EditingXBoardProtocol(FailingOnceXBoardProtocol):
    def __init__(self) -> None:
        super().__init__()
        self._has_setboard = False

    def _line_received(self, line: str) -> None:
        words = line.split()
        if words[:1] == ["feature"]:
            self._has_setboard |= "setboard=1" in words
            line += " setboard=1"
        super()._line_received(line)

    def send_line(self, line: str) -> None:
        command, _, fen = line.partition(" ")
        if command != "setboard" or self._has_setboard:
            super().send_line(line)
            return
        board = chess.Board(fen)
        if board.turn == chess.BLACK:  # `edit` keeps the side to move, so White first makes any move.
            super().send_line("usermove a2a3" if self.features.get("usermove") else "a2a3")
        for edit in ("edit", "#", *_pieces(board, chess.WHITE), "c", *_pieces(board, chess.BLACK), "."):
            super().send_line(edit)


def _pieces(board: chess.Board, colour: chess.Color) -> list[str]:
    return [
        piece.symbol().upper() + chess.square_name(square)
        for square, piece in board.piece_map().items()
        if piece.color == colour
    ]
