"""Our end of the socket to a run's init."""

import asyncio
import socket
from collections import defaultdict
from contextlib import suppress
from typing import Any

from gamehall_clients.programs.sandbox.spawner.messages import FAILED, receive, send


class InitSocket:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        self._arrived: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        self.received: dict[str, list[Any]] = {}
        """The last message of each kind."""
        self.descriptors: list[int] = []
        self.closed = asyncio.Event()
        """No process of the run is left."""
        self._loop.add_reader(connection.fileno(), self._read)

    def send(self, *message: object) -> None:
        with suppress(OSError):  # Init has gone, as we are about to hear.
            send(self._connection, *message)

    def shut_down(self) -> None:
        """Init then ends the run, whatever it was waiting for."""
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_WR)

    async def expect(self, kind: str) -> list[Any]:
        """Raises `OSError` if the run ends without such a message."""
        if not self.closed.is_set():
            await self._arrived[kind].wait()
            self._arrived[kind].clear()
        if kind not in self.received:
            raise OSError(*self.received.get(FAILED, ["its first process was killed"]))
        return self.received[kind]

    async def ask(self, kind: str, answer: str) -> None:
        """An earlier answer that nobody waited for is not taken for this one. Raises `OSError` as `expect` does."""
        self._arrived[answer].clear()
        self.send(kind)
        await self.expect(answer)

    def _read(self) -> None:
        try:
            message, descriptors = receive(self._connection)
        except BlockingIOError:
            return
        self.descriptors += descriptors
        if message:
            self.received[message[0]] = message[1:]
            self._arrived[message[0]].set()
        else:
            self._loop.remove_reader(self._connection.fileno())
            self._connection.close()
            for event in (self.closed, *self._arrived.values()):
                event.set()
