"""What an XBoard engine's thinking output says of one search."""

import re
from typing import Final

from gamehall_clients.sdk.notes import Noted

_LINE: Final = re.compile(r"([0-9]{1,9})[.&]?\s+([-+]?[0-9]{1,18})\s+[0-9.]+\s+[0-9]+(?:\s.*)?")
"""Depth, score, time and nodes. More numbers may follow, and then the line of play."""
_FIRST_MOVE: Final = re.compile(r"[a-zA-Z]\S{0,15}")
_BOUNDS: Final = ("?", "!")
_MATE: Final = 100_000
"""Plus N for a mate in N moves, and the negative of that for being mated."""
_MAX_MATE_MOVES: Final = 1000
_MAX_LINES: Final = 256


class Thinking:
    """Keeps the last exact score for each first move, since an engine may show lines that it does not play."""

    def __init__(self) -> None:
        self._last: tuple[int, int] | None = None
        self._by_move: dict[str, tuple[int, int]] = {}

    def read(self, line: str) -> None:
        if (found := _LINE.fullmatch(line)) and not line.endswith(_BOUNDS):
            self._last = int(found[1]), int(found[2])
            if (move := _FIRST_MOVE.search(line)) and len(self._by_move) < _MAX_LINES:
                self._by_move[move[0]] = self._last

    def noted(self, move: str, as_written: str) -> str | Noted:
        if not (thought := self._by_move.get(as_written, self._last)):
            return move
        depth, score = thought
        if _MATE < abs(score) <= _MATE + _MAX_MATE_MOVES:
            return Noted(move, mate=score - _MATE if score > 0 else score + _MATE, depth=depth)
        return Noted(move, score=score, depth=depth)
