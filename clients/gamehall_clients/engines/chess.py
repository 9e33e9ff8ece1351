"""UCI and XBoard, as python-chess speaks them."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Final

import chess
import chess.engine

from gamehall_clients.bots import Resign, Turn
from gamehall_clients.engines.engine import Engine, EngineFault
from gamehall_clients.engines.xboard_edit import EditingXBoardProtocol

_UNTIMED_MOVE_S: Final = 1
_SWITCHES: Final = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}

chess.engine.LOGGER.setLevel(logging.CRITICAL)  # It logs every banner, and a traceback for a slip that it forgives.


class _ChessEngine(Engine):
    game = "chess"
    pipes: chess.engine.Protocol

    async def start(self, options: Mapping[str, str]) -> None:
        with _faults(f"does not speak {self.title}"):
            await self.pipes.initialize()
        with _faults("refused an option"):
            await self.pipes.configure(dict(self._setting(name, text) for name, text in options.items()))
            await self.pipes.ping()

    async def move(self, turn: Turn, time_s: float | None) -> str:
        board = chess.Board(turn.options.get("fen") or chess.STARTING_FEN)
        for move in turn.view["moves"].split():  # The whole game, so that the engine sees repetitions.
            board.push_uci(move)
        with _faults("failed"):
            answer = await self.pipes.play(board, _limit(turn, time_s))
        if answer.resigned:
            raise Resign("the engine gave up")
        if not answer.move:
            raise EngineFault("gave no move, though it had a legal one")
        if answer.move not in board.legal_moves:  # python-chess judges one that comes early by the previous position.
            raise EngineFault(f"made an illegal move ({answer.move.uci()!r})")
        return answer.move.uci()

    async def quit(self) -> None:
        if not self.pipes.returncode.done():
            self.pipes.send_line("quit")
            await asyncio.shield(self.pipes.returncode)

    def _setting(self, name: str, text: str) -> tuple[str, str | bool]:
        known = {option.name.lower(): option for option in self.pipes.options.values()}
        if (option := known.get(name.lower())) is None:
            names = ", ".join(option.name for option in known.values() if not option.is_managed())
            raise EngineFault(f"has no option {name!r}; it has: {names or 'none'}")
        if option.type != "check":
            return option.name, text
        if text.lower() not in _SWITCHES:
            raise EngineFault(f"takes true or false for {option.name}, not {text!r}")
        return option.name, _SWITCHES[text.lower()]


class UciEngine(_ChessEngine):
    title = "UCI"

    def __init__(self) -> None:
        self.pipes = chess.engine.UciProtocol()


class XBoardEngine(_ChessEngine):
    title = "XBoard"

    def __init__(self) -> None:
        self.pipes = EditingXBoardProtocol()


def _limit(turn: Turn, time_s: float | None) -> chess.engine.Limit:
    if time_s is None or turn.clocks_ms is None:
        return chess.engine.Limit(time=_UNTIMED_MOVE_S if time_s is None else time_s / 2)
    white_s, black_s = (time_s if seat == turn.seat else ms / 1000 for seat, ms in enumerate(turn.clocks_ms))
    increment_s = turn.options.get("increment_s", 0)
    return chess.engine.Limit(
        white_clock=white_s, black_clock=black_s, white_inc=increment_s, black_inc=increment_s, clock_id=turn.game
    )


@contextmanager
def _faults(failure: str) -> Iterator[None]:
    try:
        yield
    except chess.engine.EngineError as error:
        [cause] = error.args
        if isinstance(cause, ValueError):  # From parsing a move. The position that it quotes is no news.
            raise EngineFault(f"made an illegal move ({str(cause).partition(' in ')[0]})") from None
        raise EngineFault(f"{failure}: {cause}") from None
