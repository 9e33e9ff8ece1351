"""The legal moves of a position, read straight from python-chess's bitboards and attack tables.

They are those of `Board.legal_moves`, at a fraction of its cost. Their order is the same too, and must not change,
because a seeded player picks a move by its index. Castling and en passant are left to python-chess.
"""

from typing import Final

import chess
from chess import (
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_KING_ATTACKS,
    BB_KNIGHT_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    BB_RAYS,
    BB_SQUARES,
)

_UCI: Final = [[origin + target for target in chess.SQUARE_NAMES] for origin in chess.SQUARE_NAMES]
_STRAIGHTS: Final = [BB_RANK_ATTACKS[square][0] | BB_FILE_ATTACKS[square][0] for square in chess.SQUARES]
_DIAGONALS: Final = [BB_DIAG_ATTACKS[square][0] for square in chess.SQUARES]
_OFF_FILE_A: Final = chess.BB_ALL ^ chess.BB_FILE_A
_OFF_FILE_H: Final = chess.BB_ALL ^ chess.BB_FILE_H


class LegalMoves:
    """Valid until the board changes. The position must be one that a game can have."""

    __slots__ = ("_allowed", "_board", "_king", "_ours", "_pinned", "is_check")

    def __init__(self, board: chess.Board) -> None:
        ours, theirs = board.occupied_co[board.turn], board.occupied_co[not board.turn]
        king = (board.kings & ours).bit_length() - 1
        checkers = theirs & (BB_KNIGHT_ATTACKS[king] & board.knights | BB_PAWN_ATTACKS[board.turn][king] & board.pawns)
        allowed = 0 if checkers.bit_count() > 1 else checkers or chess.BB_ALL
        pinned = 0
        aiming = theirs & (
            _STRAIGHTS[king] & (board.rooks | board.queens) | _DIAGONALS[king] & (board.bishops | board.queens)
        )
        while aiming:
            square = aiming.bit_length() - 1
            aiming ^= BB_SQUARES[square]
            line = chess.between(king, square)
            if not (blockers := line & board.occupied):
                allowed &= line | BB_SQUARES[square]
            elif blockers.bit_count() == 1:
                pinned |= blockers & ours
        self._board, self._ours, self._king, self._pinned = board, ours, king, pinned
        self.is_check = allowed != chess.BB_ALL
        self._allowed = allowed & ~ours
        """Where a piece other than the king may land. In check, it must take the checker or block it."""

    def exist(self) -> bool:
        if self._advances(self._board.pawns & self._ours)[0] & self._allowed:
            return True
        pieces = self._ours ^ BB_SQUARES[self._king]
        while pieces:
            origin = pieces.bit_length() - 1
            pieces ^= BB_SQUARES[origin]
            if self._targets(origin):
                return True
        return bool(self._king_targets() or self.in_uci())

    def has_plain(self, origin: int, target: int) -> bool:
        """Whether this is a legal move, and neither castling, en passant nor a promotion."""
        board, piece, landing = self._board, BB_SQUARES[origin], BB_SQUARES[target]
        if origin == self._king:
            is_step = BB_KING_ATTACKS[origin] & landing & ~self._ours
            return bool(is_step) and not board.attackers_mask(not board.turn, target, board.occupied ^ piece)
        if not piece & self._ours:
            return False
        if not piece & board.pawns:
            return bool(landing & self._targets(origin))
        single, double = self._advances(piece)
        return not landing & chess.BB_BACKRANKS and bool(
            landing & (single | double) & self._allowed or landing & self._targets(origin)
        )

    def in_uci(self) -> list[str]:
        board, king = self._board, self._king
        moves: list[str] = []
        pawns = board.pawns & self._ours
        if self.is_check:
            self._list_pieces(moves, BB_SQUARES[king])
            self._list_pieces(moves, self._ours ^ pawns ^ BB_SQUARES[king])
        else:
            self._list_pieces(moves, self._ours ^ pawns)
            if (rooks := board.castling_rights) and rooks & BB_RANK_ATTACKS[king][BB_RANK_MASKS[king] & board.occupied]:
                moves += [move.uci() for move in board.generate_castling_moves()]
        if pawns:
            self._list_pawns(moves, pawns)
        return moves

    def _list_pieces(self, moves: list[str], pieces: int) -> None:
        while pieces:
            origin = pieces.bit_length() - 1
            pieces ^= BB_SQUARES[origin]
            names, targets = _UCI[origin], self._king_targets() if origin == self._king else self._targets(origin)
            while targets:
                target = targets.bit_length() - 1
                targets ^= BB_SQUARES[target]
                moves.append(names[target])

    def _list_pawns(self, moves: list[str], pawns: int) -> None:
        board, first = self._board, len(moves)
        if capturers := pawns & _pawn_attacks(board.occupied ^ self._ours, not board.turn):
            self._list_pieces(moves, capturers)
        step = 8 if board.turn else -8
        single, double = self._advances(pawns)
        for targets, distance in (single & self._allowed, step), (double & self._allowed, 2 * step):
            while targets:
                target = targets.bit_length() - 1
                targets ^= BB_SQUARES[target]
                moves.append(_UCI[target - distance][target])
        if pawns & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2):
            moves[first:] = [
                move + letter for move in moves[first:] for letter in ("qrbn" if move[3] in "18" else ("",))
            ]
        if board.ep_square and pawns & BB_PAWN_ATTACKS[not board.turn][board.ep_square]:
            moves += [move.uci() for move in board.generate_legal_ep()]

    def _targets(self, origin: int) -> int:
        """Where a piece other than the king can go. For a pawn, only where it captures."""
        board, piece = self._board, BB_SQUARES[origin]
        if piece & board.pawns:
            targets = BB_PAWN_ATTACKS[board.turn][origin] & board.occupied
        else:
            targets = _attacks(board, origin, board.occupied)
        if piece & self._pinned:
            targets &= BB_RAYS[self._king][origin]
        return targets & self._allowed

    def _king_targets(self) -> int:
        board = self._board
        targets = BB_KING_ATTACKS[self._king] & ~self._ours
        theirs = board.occupied ^ self._ours
        pawns = theirs & board.pawns
        pieces, without_king = theirs ^ pawns, board.occupied ^ BB_SQUARES[self._king]
        attacked = _pawn_attacks(pawns, not board.turn)
        while pieces and targets:
            square = pieces.bit_length() - 1
            pieces ^= BB_SQUARES[square]
            attacked |= _attacks(board, square, without_king)
        return targets & ~attacked

    def _advances(self, pawns: int) -> tuple[int, int]:
        """The squares that these pawns reach by one step and by two, whether or not that answers a check."""
        if self._pinned:
            pawns &= ~self._pinned | chess.BB_FILES[self._king & 7]
        empty = chess.BB_ALL ^ self._board.occupied
        if self._board.turn:
            single = pawns << 8 & empty
            return single, single << 8 & empty & chess.BB_RANK_4
        single = pawns >> 8 & empty
        return single, single >> 8 & empty & chess.BB_RANK_5


def _attacks(board: chess.Board, square: int, occupied: int) -> int:
    """Those of any piece but a pawn."""
    piece = BB_SQUARES[square]
    if piece & board.knights:
        return BB_KNIGHT_ATTACKS[square]
    if piece & board.kings:
        return BB_KING_ATTACKS[square]
    attacks = 0 if piece & board.rooks else BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied]
    if not piece & board.bishops:
        attacks |= BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied]
        attacks |= BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied]
    return attacks


def _pawn_attacks(pawns: int, colour: bool) -> int:
    beside = (pawns & _OFF_FILE_A) >> 1 | (pawns & _OFF_FILE_H) << 1
    return beside << 8 if colour else beside >> 8
