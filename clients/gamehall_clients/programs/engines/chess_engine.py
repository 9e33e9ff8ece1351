"""What UCI and XBoard have in common."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import chess

from gamehall_clients.programs.engines.engine import Engine
from gamehall_clients.programs.engines.fault import WrongAnswer
from gamehall_clients.programs.engines.options import DeclaredOptions
from gamehall_clients.programs.engines.time_left import TimeLeft
from gamehall_clients.sdk.bots import Turn
from gamehall_games.chess import read_move
from gamehall_games.game import IllegalAction

NO_CHESS960: Final = {"chess960": [False]}
_MOVE: Final = re.compile(r"(?:\d+\.[. ]*)?(\S*)")
_NO_MOVE: Final = ("", "0000", "(none)", "none", "null", "a1a1", "@@@@", "--")


class ChessEngine(Engine):
    game = "chess"
    takes_depth = True

    def __init__(self) -> None:
        super().__init__()
        self._options = DeclaredOptions()
        self._is_thinking = False

    @contextmanager
    def _thinking(self, time: TimeLeft, move_now: str) -> Iterator[None]:
        """An engine that was told its clock does not know of a limit on the move, so it is interrupted at the limit."""
        self._is_thinking, interruption = True, None
        if time.goes_by_clock and time.has_limit:
            interruption = asyncio.get_running_loop().call_later(time.move_s, self.process.send, move_now)
        try:
            yield
        finally:
            if interruption:
                interruption.cancel()
        self._is_thinking = False


def starting_fen(turn: Turn) -> str:
    return turn.options.get("fen") or chess.STARTING_FEN


def is_chess960(turn: Turn) -> bool:
    return bool(turn.options.get("chess960"))


def legal_move(board: chess.Board, text: str) -> chess.Move:
    """The move at the start of the text, in any form that the hall takes, perhaps with a number or a comment."""
    found = _MOVE.match(text)
    assert found
    if (written := found[1].removesuffix("e.p.").rstrip("+#!?")).lower() in _NO_MOVE:
        raise WrongAnswer("gave no move, though it had a legal one")
    try:
        return read_move(board, written)
    except IllegalAction:
        raise WrongAnswer(f"made an illegal move ({found[1][:40]!r})") from None
