"""Accepts on the web port, and passes on to aiohttp the clients that may enter.

aiohttp's own listener counts nothing, and on a TLS port it hangs up on plain text without a word.
"""

import asyncio
import json
import logging
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Final

from gamehall_bus.addresses import unmapped
from gamehall_bus.config.settings import Settings
from gamehall_bus.process.logs import Throttle
from gamehall_gateway.net.certificate import Certificate
from gamehall_gateway.net.connections import LINGER_S, client_capacity
from gamehall_gateway.net.proxy_header import (
    HEADER_TIMEOUT_S,
    LATE_HEADER,
    BadHeader,
    ProxyHeader,
    warn_of_bad_header,
    warn_of_stranger,
)
from gamehall_gateway.net.tls import HANDSHAKE_BYTE
from gamehall_gateway.process.admission import MAX_REFUSING, OVER_LIMIT
from gamehall_gateway.process.listeners import REST_S
from gamehall_gateway.process.ports import Port
from gamehall_gateway.web.headers import HEADERS
from gamehall_gateway.web.receiving import Receiver
from gamehall_gateway.web.visitors import Visitors

SILENCE_S: Final = 60.0
"""A client that neither sends nor takes anything for one to two such spans is dropped. A WebSocket answers pings."""

_NOT_HTTPS: Final = "this port speaks TLS; put https:// before its address, or give --tls with --host"

_trouble = Throttle(logging.getLogger(__name__))


class WebAdmission:
    def __init__(
        self,
        settings: Settings,
        certificate: Certificate | None,
        new_handler: Callable[[], asyncio.Protocol],
        receiver: Receiver,
        visitors: Visitors,
    ) -> None:
        self._receiver = receiver
        self._new_handler = new_handler
        self._certificate = certificate
        self._handshake_timeout_s = settings.tls.handshake_timeout_s
        self._visitors = visitors
        self._capacity = min(settings.web.max_connections, client_capacity())
        self._serving = self._refusing = 0
        self._loop = asyncio.get_running_loop()

    async def run(self, ports: list[Port]) -> None:
        """Accept until cancelled, and then let go of the ports. The connections that aiohttp has stay open."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for port in ports:
                    tasks.create_task(self._accept(port, tasks))
        finally:
            for port in ports:
                port.listener.close()

    async def _accept(self, port: Port, tasks: asyncio.TaskGroup) -> None:
        port.listener.setblocking(False)
        while True:
            try:
                client, (address, *_) = await self._loop.sock_accept(port.listener)
            except ConnectionError:
                continue
            except OSError as error:
                _trouble.warn("cannot accept a client: %s", error.strerror)
                await asyncio.sleep(REST_S)
            else:
                tasks.create_task((self._admit_proxy if port.is_proxied else self._admit)(client, address))

    async def _admit_proxy(self, client: socket.socket, proxy: str) -> None:
        with client:
            if proxy not in self._visitors.proxies:
                warn_of_stranger(proxy)
            elif self._serving < self._capacity + MAX_REFUSING and (address := await self._read_header(client, proxy)):
                await self._admit(client, address)

    async def _read_header(self, client: socket.socket, proxy: str) -> str:
        """The client's address, or nothing. No byte after the header is read."""
        header = ProxyHeader(proxy)
        self._serving += 1
        try:
            async with asyncio.timeout(HEADER_TIMEOUT_S):
                while header.missing and (data := await self._loop.sock_recv(client, header.missing)):
                    header.feed(data)
        except BadHeader as error:
            warn_of_bad_header(proxy, error)
        except TimeoutError:
            warn_of_bad_header(proxy, LATE_HEADER)
        except OSError:
            pass  # A balancer may reset its health check.
        finally:
            self._serving -= 1
        return "" if header.missing else header.address

    async def _admit(self, client: socket.socket, address: str) -> None:
        limits, is_counted = self._visitors.limits, address not in self._visitors.proxies
        if self._serving >= self._capacity:
            _trouble.warn("turning web clients away: raise web.max_connections or the descriptor limit")
            await self._refuse(
                client, HTTPStatus.SERVICE_UNAVAILABLE, f"the web port is full, at {self._capacity} connections"
            )
        elif is_counted and (cause := limits.admit(address, time.monotonic())):
            _trouble.warn(OVER_LIMIT, unmapped(address))
            await self._refuse(client, HTTPStatus.TOO_MANY_REQUESTS, cause)
        else:
            self._serving += 1
            self._visitors.peers[handler := self._new_handler()] = address
            await self._serve(client, handler)
            del self._visitors.peers[handler]
            self._serving -= 1
            if is_counted:
                limits.release(address)

    async def _refuse(self, client: socket.socket, status: HTTPStatus, cause: str) -> None:
        if self._refusing < MAX_REFUSING:
            self._refusing += 1
            await self._serve(client, _Refusal(status, "unavailable", cause))
            self._refusing -= 1
        else:
            client.close()

    async def _serve(self, client: socket.socket, handler: asyncio.Protocol) -> None:
        """Returns when the connection is gone."""
        with suppress(OSError):  # A handshake that fails or stalls is not the hall's fault.
            try:
                async with asyncio.timeout(self._handshake_timeout_s):
                    context = self._certificate.context() if self._certificate else None
                    if context and await self._first_byte(client) != HANDSHAKE_BYTE:
                        context, handler = None, _Refusal(HTTPStatus.BAD_REQUEST, "bad_request", _NOT_HTTPS)
                    watched = _Watched(handler, self._receiver)
                    # The transport owns the descriptor from here on, and closes it even if the handshake fails.
                    owned = socket.socket(fileno=client.detach())
                    await self._loop.connect_accepted_socket(lambda: watched, owned, ssl=context)
            finally:
                client.close()
            await watched.gone.wait()

    async def _first_byte(self, client: socket.socket) -> bytes:
        readable = asyncio.Event()
        self._loop.add_reader(client.fileno(), readable.set)
        try:
            await readable.wait()
        finally:
            self._loop.remove_reader(client.fileno())
        return client.recv(1, socket.MSG_PEEK)


class _Watched(asyncio.Protocol):
    """Passes everything on, counts what arrives, drops a silent client, and shows when the connection is gone."""

    _transport: asyncio.Transport

    def __init__(self, handler: asyncio.Protocol, receiver: Receiver) -> None:
        self._handler = handler
        self._receiver = receiver
        self.gone = asyncio.Event()
        self._heard = True
        self._alarm: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self._check_silence()
        self._handler.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._heard = True
        self._handler.data_received(data)
        self._receiver.hold(self._transport, len(data))

    def eof_received(self) -> bool | None:
        return self._handler.eof_received()

    def pause_writing(self) -> None:
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        self._heard = True
        self._handler.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._receiver.release(self._transport)
        self.gone.set()
        self._handler.connection_lost(exc)

    def _check_silence(self) -> None:
        if self._heard:
            self._heard = False
            self._alarm = asyncio.get_running_loop().call_later(SILENCE_S, self._check_silence)
        else:
            self._transport.abort()


class _Refusal(asyncio.Protocol):
    """Answers unasked. It lets the client close first, since closing on an unread request can destroy the answer."""

    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        body = json.dumps({"error": code, "message": message}) + "\n"
        fields = {**HEADERS, "Content-Type": "application/json", "Content-Length": len(body), "Connection": "close"}
        headers = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self._answer = f"HTTP/1.1 {status.value} {status.phrase}\r\n{headers}\r\n{body}".encode()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        transport.write(self._answer)
        asyncio.get_running_loop().call_later(LINGER_S, transport.abort)
