"""What a pool and a worker say on their socket pair, and the worker's end of it.

The pool says whether the worker is to serve or to retire, and how many workers serve. The worker reports its number
of clients. It alone decides that its retirement is complete, and lets go of the ports before it says so. So an order
that crosses that last report cannot bring a client to a worker that is about to be stopped.
"""

import asyncio
import logging
import os
import socket
import struct
from typing import Final

from gamehall_gateway.gateway import Gateway
from gamehall_gateway.net.connections import Connections
from gamehall_gateway.process.listeners import Listeners

ORDER: Final = struct.Struct("?i")
"""Whether to serve, and how many workers do."""
REPORT: Final = struct.Struct("i")
LEAVING: Final = -1
"""In place of a number of clients: the worker has retired, and waits to be stopped."""
CHECK_S: Final = 0.5

log = logging.getLogger(__name__)


def receive_last(link: socket.socket, size: int) -> bytes:
    """The latest of the messages that have come, each of which outdates those before it. Empty if the peer is gone."""
    try:
        return link.recv(1024 * size)[-size:]
    except ConnectionError:  # It went with something unread.
        return b""


class PoolLink:
    def __init__(self, pool: socket.socket, connections: Connections, listeners: Listeners, gateway: Gateway) -> None:
        self._pool = pool
        self._connections = connections
        self._listeners = listeners
        self._gateway = gateway
        self._retiring = self._leaving = False
        self._check: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()
        pool.setblocking(False)
        self._loop.add_reader(pool.fileno(), self._obey)

    def report(self) -> None:
        try:
            self._pool.send(REPORT.pack(LEAVING if self._leaving else self._connections.count))
        except BlockingIOError:  # A pool that is frozen must not hold up the games.
            self._check_later()
        except OSError:
            return
        if self._retiring and not self._connections.count and not self._leaving:
            self._check_later()

    def _obey(self) -> None:
        if not (order := receive_last(self._pool, ORDER.size)):
            self._loop.remove_reader(self._pool.fileno())
            return
        is_serving, self._gateway.workers = ORDER.unpack(order)
        if not is_serving and not self._retiring:  # The pool knows only the process id, and `status` only the name.
            log.info("accepting no more clients, as worker %d", os.getpid())
        self._retiring = not is_serving
        self._listeners.set_open(is_serving)
        self.report()

    def _check_later(self) -> None:
        self._check = self._check or self._loop.call_later(CHECK_S, self._leave_if_done)

    def _leave_if_done(self) -> None:
        self._check = None
        if self._retiring and not self._connections.count and not self._gateway.is_needed():
            self._leaving = True
            self._listeners.close()
        self.report()
