"""What a UCI engine's `info` lines say of one search."""

import re
from typing import Final

from gamehall_clients.sdk.notes import Noted

_DEPTH: Final = re.compile(r" depth (\S+)")
_SCORE: Final = re.compile(r" score (cp|mate) (\S+)")
_OTHER_LINE: Final = re.compile(r" multipv (?![01](?: |$))")
_NUMBER: Final = re.compile(r"[-+]?[0-9]{1,18}")


class Info:
    """Keeps the last exact score of the main line, with the depth at which it was found."""

    def __init__(self) -> None:
        self._depth = ""
        self._scored: tuple[str, str, str] | None = None

    def read(self, line: str) -> None:
        """Its words are one space apart."""
        line = line.partition(" string ")[0]
        if depth := _DEPTH.search(line):
            self._depth = depth[1]
        score = _SCORE.search(line)
        if score and not (" lowerbound" in line or " upperbound" in line or _OTHER_LINE.search(line)):
            self._scored = score[1], score[2], self._depth

    def noted(self, move: str) -> str | Noted:
        if not (self._scored or self._depth):
            return move
        unit, score, depth = self._scored or ("cp", "", self._depth)
        if unit == "mate":
            return Noted(move, mate=_number(score), depth=_number(depth))
        return Noted(move, score=_number(score), depth=_number(depth))


def _number(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None
