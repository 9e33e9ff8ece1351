"""`/ws`: joins each WebSocket to a session of the web worker's gateway."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from aiohttp import WSMsgType, web

from gamehall_gateway.adapters.json_lines import MAX_LINE_BYTES
from gamehall_gateway.gateway import Gateway
from gamehall_gateway.net.backlog import FREE_WORK
from gamehall_gateway.net.connections import FAREWELL_S, LINGER_S
from gamehall_gateway.net.wire import Listener
from gamehall_gateway.sessions.session import Session
from gamehall_gateway.web.paced_input import PacedInput
from gamehall_gateway.web.receiving import Receiver
from gamehall_proto.errors import HallError

MAX_MESSAGE_BYTES: Final = 4 * MAX_LINE_BYTES
"""A longer message closes the socket. One that is only too long for the protocol gets an error, as a line does."""
PING_S: Final = 30.0
"""Keeps a proxy from closing a quiet socket, and finds a client that has vanished."""
_FRAME_WORK: Final = 2 * FREE_WORK
"""For a frame that follows another in one turn. Only the first is free."""


class SocketWire:
    """A `Wire` that sends each line as a text frame."""

    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport, peer: str, max_unsent_bytes: int):
        self._socket = socket
        self._transport = transport
        self._peer = peer
        self._max_unsent_bytes = max_unsent_bytes
        self._unsent: deque[bytes] = deque()
        self._unsent_bytes = 0
        self._has_news = asyncio.Event()
        self._open = True
        self.may_read = asyncio.Event()
        self.may_read.set()

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        self._unsent.append(data)
        self._unsent_bytes += len(data)
        self._has_news.set()
        if self._unsent_bytes > self._max_unsent_bytes:
            self._open = False
            self._transport.abort()

    def close(self) -> None:
        if self._open:
            self._open = False
            self._has_news.set()
            asyncio.get_running_loop().call_later(LINGER_S, self._transport.abort)

    def set_paused(self, paused: bool) -> None:
        (self.may_read.clear if paused else self.may_read.set)()

    def hand_to(self, listener: Listener) -> None:
        raise NotImplementedError("a WebSocket's session refuses to switch")

    def peer(self) -> str:
        return self._peer

    def dial_back(self, port: int, listener: Listener) -> None:
        return None

    async def send_all(self) -> None:
        """Returns when the wire is closed and all has been sent, or the client is gone."""
        with suppress(ConnectionError):
            while self._open or self._unsent:
                if not self._unsent:
                    self._has_news.clear()
                    await self._has_news.wait()
                    continue
                data = self._unsent.popleft()
                self._unsent_bytes -= len(data)
                for line in data.splitlines():
                    await self._socket.send_frame(line, WSMsgType.TEXT)
            await self._socket.close()


class Sockets:
    def __init__(self, gateway: Gateway, begin_turn: Callable[[], None], receiver: Receiver) -> None:
        self._gateway = gateway
        self._receiver = receiver
        self._begin_turn = begin_turn
        self._senders: set[asyncio.Task[None]] = set()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        # Compression would cost a few hundred kilobytes for each client. aiohttp refuses a message of just its limit.
        most = MAX_MESSAGE_BYTES + 1
        socket = web.WebSocketResponse(heartbeat=PING_S, autoping=False, compress=False, max_msg_size=most)
        if not _is_handshake(socket, request) or (transport := request.transport) is None:
            raise HallError("bad_request", "/ws takes only WebSocket connections; a proxy must pass the upgrade on")
        await socket.prepare(request)
        transport.set_protocol(PacedInput(transport, self._gateway.backlog, self._begin_turn))
        wire = SocketWire(socket, transport, request.remote or "", self._gateway.settings.gateway.max_unsent_bytes)
        sender = asyncio.create_task(wire.send_all())
        self._senders.add(sender)
        sender.add_done_callback(self._senders.discard)
        self._begin_turn()
        session = self._gateway.admit("web", wire)
        try:
            await self._read(socket, transport, wire, session)
        finally:
            self._begin_turn()
            session.lost()
        await sender
        return socket

    async def settle(self) -> None:
        """Give the last messages a moment to arrive, before the process exits."""
        if self._senders:
            await asyncio.wait(self._senders, timeout=FAREWELL_S)

    async def _read(
        self, socket: web.WebSocketResponse, transport: asyncio.Transport, wire: SocketWire, session: Session
    ) -> None:
        """Pings are answered here, since aiohttp would answer any number of them in one turn."""
        gateway, read_at = self._gateway, None
        async for message in socket:
            self._begin_turn()
            if read_at == gateway.now:
                gateway.backlog.run(session, iter([_FRAME_WORK]))
            read_at = gateway.now
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                self._receiver.release(transport)
                session.received(message.data.encode() if message.type is WSMsgType.TEXT else message.data)
            elif message.type is WSMsgType.PING:
                with suppress(ConnectionError):
                    await socket.pong(message.data)
            await wire.may_read.wait()


def _is_handshake(socket: web.WebSocketResponse, request: web.Request) -> bool:
    try:
        return socket.can_prepare(request).ok
    except ValueError:  # aiohttp fails on a header that is not UTF-8, and on a key that is not ASCII.
        return False
