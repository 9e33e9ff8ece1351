"""python-chess goes on with an XBoard command that has failed, and logs a traceback when that fails again."""

from collections.abc import Callable
from typing import Self, TypeVar

import chess.engine

T = TypeVar("T")


class FailingOnceXBoardProtocol(chess.engine.XBoardProtocol):
    async def communicate(self, command_factory: Callable[[Self], chess.engine.BaseCommand[T]]) -> T:
        command = command_factory(self)
        try:
            return await super().communicate(lambda _: command)
        finally:
            if handshake_timer := getattr(command, "timeout_handle", None):
                handshake_timer.cancel()

    def _line_received(self, line: str) -> None:
        if not (self.command and self.command.result.done()):
            super()._line_received(line)
