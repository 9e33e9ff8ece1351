"""Blue itself: a personality, a source of variety, and a search for each move."""

import time
from dataclasses import replace
from random import Random

import chess

from gamehall_clients.blue.ordering import gain, risk
from gamehall_clients.blue.personalities import PERSONALITIES
from gamehall_clients.blue.search import MAX_DEPTH, Search
from gamehall_clients.sdk.notes import Noted


class Blue:
    """Without a personality it picks one at random. The same seed and depth give the same moves."""

    def __init__(self, personality: str | None = None, seed: int | None = None) -> None:
        self._rng = Random(seed)
        self.personality = self._rng.choice(list(PERSONALITIES)) if personality is None else personality.lower()
        if self.personality not in PERSONALITIES:
            raise ValueError(f"Blue has no {personality} personality, only {', '.join(PERSONALITIES)}")

    def choose(self, board: chess.Board, think_s: float, *, max_depth: int = MAX_DEPTH) -> chess.Move:
        """A legal move, within `think_s`. With no time at all, it is a mate, or what looks best at a glance.

        The board is left as it is. Its move stack tells Blue which positions would be repetitions.
        """
        return chess.Move.from_uci(self.answer(board, think_s, max_depth=max_depth).action)

    def answer(self, board: chess.Board, think_s: float, *, max_depth: int = MAX_DEPTH) -> Noted:
        """The same move in UCI, with its score if Blue has searched for it."""
        deadline = time.monotonic() + think_s
        moves = list(board.legal_moves)
        if not moves:
            raise ValueError("the game is over: there is no legal move")
        self._rng.shuffle(moves)
        moves.sort(key=lambda move: risk(board, move) - gain(board, move))
        if mate := next((move for move in moves if _mates(board, move)), None):
            return Noted(mate.uci(), mate=1, depth=1)
        if len(moves) == 1 or think_s <= 0:
            return Noted(moves[0].uci())
        best = Search(board, PERSONALITIES[self.personality], deadline).best(moves, max_depth)
        return replace(best, action=best.action.uci())


def _mates(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    mates = board.is_checkmate()
    board.pop()
    return mates
