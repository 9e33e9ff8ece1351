"""The position of a game in progress. It plays a plain move itself, and leaves any other to python-chess."""

from typing import Final

import chess

from gamehall_games.chess.endings import REPETITION, outcome_of
from gamehall_games.chess.fen import diagram_of, epd_of, move_in_diagram
from gamehall_games.chess.legal_moves import LegalMoves
from gamehall_games.game import Outcome

_SQUARE_BY_NAME: Final = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}


class Position:
    __slots__ = ("_diagram", "_history", "board", "legal")

    def __init__(self, fen: str, *, chess960: bool) -> None:
        self.board = chess.Board(fen, chess960=chess960)
        """Its stack of moves stays empty."""
        self.legal = LegalMoves(self.board)
        self._diagram = diagram_of(fen)
        self._history = [epd_of(self.board, self._diagram)]
        """The positions that can recur, ending with this one. The rule of fifty moves limits their number."""

    def fen(self) -> str:
        return f"{self._history[-1]} {self.board.halfmove_clock} {self.board.fullmove_number}"

    def outcome(self) -> Outcome | None:
        outcome = outcome_of(self.board, can_move=self.legal.exist())
        return outcome or (REPETITION if self._history.count(self._history[-1]) >= 3 else None)

    def push_if_plain(self, uci: str) -> bool:
        """Play the text if it is a legal move in UCI, and neither castling, en passant nor a promotion."""
        origin, target = _SQUARE_BY_NAME.get(uci[:2]), _SQUARE_BY_NAME.get(uci[2:])
        if origin is None or target is None or not self.legal.has_plain(origin, target):
            return False
        _move_piece(self.board, origin, target)
        move_in_diagram(self._diagram, origin, target)
        self._record()
        return True

    def push(self, move: chess.Move) -> None:
        """Play any legal move."""
        if not self.push_if_plain(move.uci()):
            self.board.push(move)
            self.board.clear_stack()
            self._diagram = diagram_of(self.board.board_fen())
            self._record()

    def _record(self) -> None:
        if not self.board.halfmove_clock:
            self._history.clear()
        self._history.append(epd_of(self.board, self._diagram))
        self.legal = LegalMoves(self.board)


def _move_piece(board: chess.Board, origin: int, target: int) -> None:
    """`Board.push` for a plain move, without the copy of the position that `Board.pop` would need."""
    piece, landing, turn = chess.BB_SQUARES[origin], chess.BB_SQUARES[target], board.turn
    both = piece | landing
    board.ep_square = None
    board.halfmove_clock += 1
    if landing & board.occupied:
        board.remove_piece_at(target)
        board.halfmove_clock = 0
    if piece & board.pawns:
        board.pawns ^= both
        board.halfmove_clock = 0
        if abs(target - origin) == 16:
            board.ep_square = (origin + target) // 2
    elif piece & board.kings:
        board.kings ^= both
        board.castling_rights &= chess.BB_RANK_8 if turn else chess.BB_RANK_1
    elif piece & board.rooks:
        board.rooks ^= both
    elif piece & board.knights:
        board.knights ^= both
    elif piece & board.bishops:
        board.bishops ^= both
    else:
        board.queens ^= both
    board.castling_rights &= board.rooks & ~landing
    board.occupied ^= both
    board.occupied_co[turn] ^= both
    board.fullmove_number += not turn
    board.turn = not turn
