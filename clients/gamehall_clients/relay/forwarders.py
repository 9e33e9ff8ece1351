"""How each protocol's bytes get from the client to the hall and back. Most pass as they come."""

import asyncio
import time
from collections.abc import Callable
from typing import Final

from gamehall_clients.relay.end import End
from gamehall_clients.sdk.dial import ClientError, cause_of

_LINGER_S: Final = 1.0
"""How long one side may go on talking when the other is done, and cannot be told so or will not listen."""
_MAX_HELD_BYTES: Final = 1 << 16
_GO_PAUSE_S: Final = 0.1
_LOWEST_DIAL_BACK_PORT: Final = 1024
_SHUT_DOWN: Final = b"shut-down\n"

Tap = Callable[[bytes], None]
"""Hears all that one side sends, and then nothing, for its close."""


class Forwarder:
    def __init__(self, client: End, hall: End) -> None:
        self._client = client
        self._hall = hall

    async def run(self, from_client: Tap, from_hall: Tap) -> None:
        """Until the conversation is over. Raises `ClientError` if the relay itself has to end it."""
        up = asyncio.create_task(self._carry_up(from_client))
        down = asyncio.create_task(self._carry_down(from_hall))
        try:
            await asyncio.wait([up, down], return_when=asyncio.FIRST_COMPLETED)
            if down.done():
                # Closing with input unread would reset the connection, and could destroy the hall's last message.
                self._client.half_close()
                await asyncio.wait([up], timeout=_LINGER_S)
            elif not self._client.is_gone:
                await asyncio.wait([down], timeout=None if self._hall.half_close() else _LINGER_S)
            if down.done():
                down.result()
        finally:
            up.cancel()
            down.cancel()

    async def _carry_up(self, tap: Tap) -> None:
        while data := await self._client.receive():
            tap(data)
            await self._to_hall(data)
        tap(b"")

    async def _carry_down(self, tap: Tap) -> None:
        while data := await self._hall.receive():
            tap(data)
            await self._to_client(data)
            if self._client.is_gone:
                return
        tap(b"")

    async def _to_hall(self, data: bytes) -> None:
        await self._hall.send(data)

    async def _to_client(self, data: bytes) -> None:
        await self._client.send(data)


class _WholeLines:
    def __init__(self) -> None:
        self._held = b""

    def feed(self, data: bytes) -> list[bytes]:
        """With their line ends. What is too long to be a line of any protocol is not held back."""
        *whole, self._held = (self._held + data).split(b"\n")
        lines = [line + b"\n" for line in whole]
        return [*lines, self.flush()] if len(self._held) > _MAX_HELD_BYTES else lines

    def flush(self) -> bytes:
        held, self._held = self._held, b""
        return held


class _GoForwarder(Forwarder):
    """Players take each `recv` for one message, so this undoes whatever the network has split or joined."""

    def __init__(self, client: End, hall: End) -> None:
        super().__init__(client, hall)
        self._messages = _WholeLines()
        self._quiet_until = 0.0

    async def _to_client(self, data: bytes) -> None:
        for message in self._messages.feed(data):
            if (pause_s := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(pause_s)
            await self._client.send(message)
            if message.startswith(b'["receive-stones"'):
                self._quiet_until = time.monotonic() + _GO_PAUSE_S


class _BattleForwarder(Forwarder):
    """The hall cannot dial a client behind a relay. So it is asked for one connection, and the relay dials."""

    def __init__(self, client: End, hall: End) -> None:
        super().__init__(client, hall)
        self._commands, self._answers = _WholeLines(), _WholeLines()
        self._has_connected = False
        self._port = 0
        self._updates: End | None = None

    async def run(self, from_client: Tap, from_hall: Tap) -> None:
        try:
            await super().run(from_client, from_hall)
        finally:
            if self._updates:
                self._updates.close()

    async def _to_hall(self, data: bytes) -> None:
        if not self._has_connected:
            data = b"".join(map(self._without_dial_back, self._commands.feed(data)))
        await self._hall.send(data + self._commands.flush() if self._has_connected else data)

    def _without_dial_back(self, line: bytes) -> bytes:
        """A faulty `connect` is left for the hall to explain."""
        words = line.lower().split()
        if self._has_connected or words[:1] != [b"connect"]:
            return line
        self._has_connected = True
        port = int(words[2]) if len(words) == 3 and words[2].isdigit() and len(words[2]) < 10 else 0
        if not _LOWEST_DIAL_BACK_PORT <= port <= 65535:
            return line
        self._port = port
        return b"connect - 0\n"

    async def _to_client(self, data: bytes) -> None:
        if not self._port:
            await self._client.send(data)
            return
        updates = []
        for line in self._answers.feed(data):
            is_parting = line == _SHUT_DOWN or line.startswith(b"error ")
            if is_parting or not self._updates:
                await self._client.send(line)
            if self._updates and not line.startswith(b"error "):
                updates.append(line)
            elif not is_parting:  # The slot, which comes first.
                await self._dial_back()
        if self._updates:
            await self._updates.send(b"".join(updates))
            if self._updates.is_gone and _SHUT_DOWN not in updates:
                await self._dismiss("the update connection was lost")

    async def _dial_back(self) -> None:
        try:
            self._updates = End(*await asyncio.open_connection("127.0.0.1", self._port))
        except OSError as error:
            await self._dismiss(f"cannot dial back to port {self._port}: {cause_of(error)}; listen before `connect`")

    async def _dismiss(self, cause: str) -> None:
        await self._client.send(b"error %s\n%s" % (cause.encode("ascii", "replace"), _SHUT_DOWN))
        raise ClientError(cause)


def forwarder(protocol: str, client: End, hall: End) -> Forwarder:
    return {"go": _GoForwarder, "battle": _BattleForwarder}.get(protocol, Forwarder)(client, hall)
