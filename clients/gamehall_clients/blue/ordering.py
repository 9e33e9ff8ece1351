"""The order in which moves are tried. Alpha-beta prunes most when the best comes first."""

from collections.abc import Iterator

import chess

from gamehall_clients.blue.tables import VALUE


def gain(board: chess.Board, move: chess.Move) -> int:
    """The material that a move wins at once."""
    promotion = VALUE[move.promotion] - VALUE[chess.PAWN] if move.promotion else 0
    if board.chess960 and board.is_castling(move):  # It is written as if the king took its own rook.
        return 0
    return VALUE[board.piece_type_at(move.to_square) or 0] + promotion


def risk(board: chess.Board, move: chess.Move) -> int:
    """The worth of the man that moves, if it can be taken where it lands."""
    if board.is_attacked_by(not board.turn, move.to_square):
        return VALUE[board.piece_type_at(move.from_square) or 0]
    return 0


def captures(board: chess.Board) -> list[chess.Move]:
    """Captures and promotions: the richest prize first, and by the cheapest man."""
    moves = list(board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]))
    seventh_rank = chess.BB_RANK_7 if board.turn else chess.BB_RANK_2
    if promoting := board.pawns & board.occupied_co[board.turn] & seventh_rank:
        moves += board.generate_legal_moves(promoting, chess.BB_ALL & ~board.occupied)
    if len(moves) > 1:
        moves.sort(key=lambda move: (board.piece_type_at(move.from_square) or 0) - gain(board, move))
    return moves


class Ordering:
    """Remembers the quiet moves that refuted others, in one search."""

    def __init__(self) -> None:
        self._killers: dict[int, chess.Move] = {}
        self._history = [[0] * 64 * 64 for _ in chess.COLORS]

    def reward(self, board: chess.Board, move: chess.Move, depth: int, ply: int) -> None:
        self._killers[ply] = move
        self._history[board.turn][move.from_square * 64 + move.to_square] += depth * depth

    def moves(self, board: chess.Board, hint: chess.Move | None, ply: int) -> Iterator[chess.Move]:
        """Every legal move. They are generated in stages, because a cut-off often makes the later ones needless."""
        if hint:
            yield hint
        yield from (move for move in captures(board) if move != hint)
        killer = self._killers.get(ply)
        if killer and killer != hint and not gain(board, killer) and board.is_legal(killer):
            yield killer
        history = self._history[board.turn]
        quiet = board.generate_legal_moves(to_mask=chess.BB_ALL & ~board.occupied_co[not board.turn])
        for move in sorted(quiet, key=lambda move: -history[move.from_square * 64 + move.to_square]):
            if not move.promotion and move != hint and move != killer:
                yield move
