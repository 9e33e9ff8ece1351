"""The client's end of the numeric protocol.

`0` and `1` stand for a colour, a turn, a verdict on a move and a winner. Only what follows tells them apart: the last
number before the close is the result. So every read may end the game, by raising `GameOver`.
"""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Final, TypeVar

from gamehall_clients.sdk.dial import ClientError

DRAW: Final = "2"
_TURNED_AWAY: Final = "-1"
_NUMBERS: Final = ("0", "1", DRAW)
_CLOSE_S: Final = 2
"""The close follows a result at once. A number that is older than this was none."""

T = TypeVar("T")


class GameOver(Exception):
    def __init__(self, result: str) -> None:
        self.result = result


class Wire:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._last = ""
        self._last_at = 0.0
        self._lines = 0

    def send(self, line: str) -> None:
        self._writer.write(line.encode(errors="replace") + b"\n")

    async def read(self) -> str:
        data = b""
        try:
            with suppress(OSError):  # A move that crosses the result turns the close into a reset.
                data = await self._reader.readline()
        except ValueError:
            raise strange("an endless line") from None
        if not data:
            raise self._ending()
        self._last, self._last_at = data.decode(errors="replace").strip(), time.monotonic()
        self._lines += 1
        if self._last == _TURNED_AWAY and self._lines > 1:
            raise ClientError("the hall called the game off, so it has no result")
        if self._last == _TURNED_AWAY:
            raise ClientError("the hall turned you away: it is full or stopping, or refuses that name or opponent")
        return self._last

    async def result(self) -> GameOver:
        """Read to the close, when the game can go no further."""
        try:
            for _ in range(2):
                line = await self.read()
        except GameOver as over:
            return over
        raise strange(repr(line[:40]))

    async def during(self, work: Awaitable[T]) -> T:
        """Wait for a move to be chosen. Whatever the hall does meanwhile ends the game."""
        chosen, ended = asyncio.ensure_future(work), asyncio.create_task(self.result())
        lines = self._lines
        try:
            await asyncio.wait([chosen, ended], return_when=asyncio.FIRST_COMPLETED)
            if ended.done() or self._lines > lines:
                raise await ended
            return chosen.result()
        finally:
            chosen.cancel()
            ended.cancel()
            await asyncio.gather(chosen, ended, return_exceptions=True)

    def _ending(self) -> Exception:
        if self._lines > 1 and self._last in _NUMBERS and time.monotonic() - self._last_at < _CLOSE_S:
            return GameOver(self._last)
        return ClientError("the hall closed the connection without a result")


def strange(what: str) -> ClientError:
    return ClientError(f"that port does not speak the numeric chess protocol: it sent {what}")
