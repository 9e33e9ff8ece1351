"""Minimax with alpha-beta pruning, deepened a ply at a time until a limit stops it.

Scores are for the side on turn. Each pass leaves its best moves in the transposition table, where the next finds what
to try first. At the horizon, captures are played out, so that only quiet positions are evaluated.
"""

import time
from collections.abc import Hashable
from contextlib import suppress
from typing import Final, NamedTuple

import chess

from gamehall_clients.blue.evaluation import evaluate
from gamehall_clients.blue.ordering import Ordering, captures, gain, risk
from gamehall_clients.blue.personalities import Personality
from gamehall_clients.sdk.notes import Noted

MAX_DEPTH: Final = 32
_MAX_PLY: Final = 64
_MAX_ENTRIES: Final = 50_000
_MATE: Final = 100_000
_MATING: Final = _MATE - 2 * _MAX_PLY
_MARGIN: Final = 150
"""The most that a move is expected to gain beyond material."""
_FULL_DEPTH_MOVES: Final = 4
_FIFTY_MOVES: Final = 100


class _Entry(NamedTuple):
    depth: int
    at_least: int
    at_most: int
    move: chess.Move | None


class _OutOfTime(Exception):
    pass


class Search:
    """One search of one position. `deadline` is on the clock of `time.monotonic`."""

    def __init__(self, board: chess.Board, personality: Personality, deadline: float) -> None:
        self._board = board.copy(stack=False)
        self._blue = board.turn
        self._personality = personality
        self._deadline = deadline
        self._table: dict[Hashable, _Entry] = {}
        self._ordering = Ordering()
        self._seen = _positions_so_far(board)

    def best(self, moves: list[chess.Move], max_depth: int) -> Noted:
        """The best of `moves`, or the earliest among equals. A pass that is cut short still counts."""
        moves, best = moves.copy(), Noted(moves[0])
        with suppress(_OutOfTime):
            for depth in range(1, max_depth + 1):
                alpha = -_MATE
                for index, move in enumerate(moves.copy()):
                    self._board.push(move)
                    score = self._reply(depth - 1, alpha, _MATE, 1, scout_depth=depth - 1 if index else None)
                    self._board.pop()
                    if score > alpha:
                        alpha = score
                        moves.insert(0, moves.pop(index))
                        best = _noted(move, score, depth)
                if _MATE - abs(alpha) <= depth:
                    break
        return best

    def _reply(self, depth: int, alpha: int, beta: int, ply: int, scout_depth: int | None) -> int:
        """The score of the move just made. A scout first asks only whether it beats alpha, which is cheaper."""
        if scout_depth is not None:
            score = -self._search(scout_depth, -alpha - 1, -alpha, ply)
            if score <= alpha or (scout_depth == depth and score >= beta):
                return score
        return -self._search(depth, -beta, -alpha, ply)

    def _search(self, depth: int, alpha: int, beta: int, ply: int) -> int:
        board = self._board
        key = _key(board)
        if key in self._seen or (board.halfmove_clock >= _FIFTY_MOVES and not board.is_checkmate()):
            return self._draw()
        in_check = board.is_check()
        depth += in_check
        if depth <= 0 or ply >= _MAX_PLY:
            return self._quiesce(alpha, beta, ply)
        entry = self._table.get(key)
        if entry and entry.depth >= depth:
            if entry.at_least >= beta or entry.at_least == entry.at_most:
                return entry.at_least
            if entry.at_most <= alpha:
                return entry.at_most
        if not in_check and beta - alpha == 1 and self._is_far_ahead(depth, beta, ply):
            return beta
        self._seen.add(key)
        score, move = self._try_moves(depth, alpha, beta, ply, entry.move if entry else None, in_check)
        self._seen.remove(key)
        if len(self._table) >= _MAX_ENTRIES:
            self._table.clear()
        # A mate's score depends on the ply at which it was found, so only its move is worth keeping.
        trusted_depth = depth if abs(score) < _MATING else 0
        at_least, at_most = score if score > alpha else -_MATE, score if score < beta else _MATE
        self._table[key] = _Entry(trusted_depth, at_least, at_most, move)
        return score

    def _try_moves(
        self, depth: int, alpha: int, beta: int, ply: int, hint: chess.Move | None, in_check: bool
    ) -> tuple[int, chess.Move | None]:
        board = self._board
        best, best_move = -_MATE, None
        for index, move in enumerate(self._ordering.moves(board, hint, ply)):
            quiet = not gain(board, move)
            board.push(move)
            late = quiet and depth >= 3 and index >= _FULL_DEPTH_MOVES and not in_check and not board.is_check()
            score = self._reply(depth - 1, alpha, beta, ply + 1, scout_depth=depth - 1 - late if index else None)
            board.pop()
            if score > best:
                best, best_move = score, move
                alpha = max(alpha, score)
                if score >= beta:
                    if quiet:
                        self._ordering.reward(board, move, depth, ply)
                    break
        if best_move is None:
            return (ply - _MATE if in_check else self._draw()), None
        return best, best_move

    def _is_far_ahead(self, depth: int, beta: int, ply: int) -> bool:
        """Whether the side on turn would reach beta even if it passed. Not in endings, where passing may be best."""
        board = self._board
        pieces = board.occupied_co[board.turn] & ~board.pawns & ~board.kings
        if pieces.bit_count() < 2 or abs(beta) >= _MATING:
            return False
        lead = evaluate(board, self._personality, self._blue) - beta
        if lead < 0 or depth < 3:
            return ply > 2 and lead >= _MARGIN * depth
        board.push(chess.Move.null())
        score = -self._search(depth - 3, -beta, 1 - beta, ply + 1)
        board.pop()
        return score >= beta

    def _quiesce(self, alpha: int, beta: int, ply: int) -> int:
        if time.monotonic() >= self._deadline:
            raise _OutOfTime
        board = self._board
        few_men = board.occupied_co[board.turn].bit_count() <= 3
        if few_men and (board.is_stalemate() or board.is_insufficient_material()):
            return self._draw()
        best = standing = evaluate(board, self._personality, self._blue)
        if best >= beta or ply >= _MAX_PLY:
            return best
        for move in captures(board):
            alpha = max(alpha, best)
            prize = gain(board, move)
            if standing + prize + _MARGIN <= alpha and board.occupied.bit_count() > 8:
                return max(best, standing + prize + _MARGIN)
            if risk(board, move) > prize + _MARGIN // 2:
                continue
            board.push(move)
            score = _MATE - ply - 1 if board.is_checkmate() else -self._quiesce(-beta, -alpha, ply + 1)
            board.pop()
            if score >= beta:
                return score
            best = max(best, score)
        return best

    def _draw(self) -> int:
        return -self._personality.contempt if self._board.turn == self._blue else self._personality.contempt


def _noted(move: chess.Move, score: int, depth: int) -> Noted:
    if abs(score) < _MATING:
        return Noted(move, score=score, depth=depth)
    moves = (_MATE - abs(score) + 1) // 2
    return Noted(move, mate=moves if score > 0 else -moves, depth=depth)


def _key(board: chess.Board) -> Hashable:
    """Equal for positions that count as a repetition. A tuple is exact, and faster in Python than a Zobrist hash."""
    en_passant = board.ep_square if board.ep_square and board.has_legal_en_passant() else None
    men = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return men, board.occupied_co[chess.WHITE], board.turn, board.castling_rights, en_passant


def _positions_so_far(board: chess.Board) -> set[Hashable]:
    """Those since the last capture or pawn move. To return to one is scored as a draw."""
    past = board.copy(stack=board.halfmove_clock)
    seen = {_key(past)}
    while past.move_stack:
        past.pop()
        seen.add(_key(past))
    return seen
