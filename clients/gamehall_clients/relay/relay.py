"""Listens on this machine, and gives each client a connection to the hall that is already logged in."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Final

from gamehall_clients.connection_log import describe
from gamehall_clients.relay.end import End
from gamehall_clients.relay.forwarders import forwarder
from gamehall_clients.relay.hall import Hall
from gamehall_clients.relay.trace import Trace, Tracer, harmless
from gamehall_clients.sdk.dial import ClientError, cause_of
from gamehall_clients.sdk.json_stream import Message, Refused

HOST: Final = "127.0.0.1"
"""Whoever reaches the port plays under the name, so it is never open to other machines."""
MAX_CLIENTS: Final = 64
_LOG_TRIES: Final = 10
_LOG_EVERY_S: Final = 0.2

log = logging.getLogger(__name__)


class Relay:
    """A client that cannot be served is disconnected, and the cause goes to `warn`, or is logged."""

    def __init__(
        self,
        protocol: str,
        host: str,
        json_port: int,
        name: str,
        token: str,
        tls: ssl.SSLContext | None = None,
        tracer: Tracer | None = None,
        warn: Callable[[str], None] | None = None,
        max_clients: int = MAX_CLIENTS,
    ) -> None:
        self._max_clients = max_clients
        self._protocol = protocol
        self._hall = Hall(host, json_port, name, token, tls)
        self._tracer = tracer
        self._on_warning = warn or partial(log.warning, "%s: %s", name)
        self._server: asyncio.Server | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._halls: set[End] = set()
        self.logins = 0
        """How many clients it has logged in so far."""
        self.outages = 0
        """How many it has turned away because the hall did not answer."""
        self.pending_logins = 0
        self.has_logged_in = asyncio.Event()
        self.on_login: Callable[[End], None] = lambda hall: None

    @property
    def is_connected(self) -> bool:
        """Some client is logged in, and the hall has not hung up on it."""
        return any(not (hall.is_gone or hall.reader.at_eof()) for hall in self._halls)

    async def check(self) -> None:
        """Raise `ClientError` if the hall is absent, or would not take the token."""
        try:
            await self._hall.connections()
        except ClientError as error:
            raise ClientError(harmless(str(error), self._hall.token)) from None

    async def listen(self, port: int = 0, sock: socket.socket | None = None) -> int:
        """Returns the port, which by default is any free one. A listening `sock` stays its owner's to close."""
        self.stop_listening()
        try:
            if sock:
                self._server = await asyncio.start_server(self._accept, sock=sock.dup())
            else:
                self._server = await asyncio.start_server(self._accept, HOST, port)
        except OSError as error:
            raise ClientError(f"cannot listen on {HOST} port {port}: {cause_of(error)}") from None
        return int(self._server.sockets[0].getsockname()[1])

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()

    async def close(self) -> None:
        """Stop listening, and drop every client."""
        self.stop_listening()
        await self.drop_clients()

    async def drop_clients(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # asyncio does this only for a socket that was made with the protocol's number.
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if len(self._tasks) >= self._max_clients:
            self._warn(f"turned a client away: the relay already has {self._max_clients}")
            writer.close()
            return
        task = asyncio.create_task(self._serve(End(reader, writer)))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, client: End) -> None:
        self.pending_logins += 1
        try:
            hall, welcome = await self._hall.switch(self._protocol)
        except ClientError as error:
            self.outages += not isinstance(error, Refused) or error.code == "unavailable"
            self._warn(f"turned a client away: {error}")
            return
        finally:
            self.pending_logins -= 1
        self.logins += 1
        self.has_logged_in.set()
        self._halls.add(hall)
        self.on_login(hall)
        standing = "registered" if welcome["registered"] else "unregistered"
        log.info("a client connected, and plays as %s (%s)", harmless(welcome["name"]), standing)
        trace = self._tracer.begin(self._protocol, self._hall.token) if self._tracer else None
        taps = (trace.from_client, trace.from_hall) if trace else (_ignore, _ignore)
        with closing(client), closing(hall):
            try:
                await forwarder(self._protocol, client, hall).run(*taps)
            except ClientError as error:
                self._warn(str(error))
            finally:
                self._halls.discard(hall)
        if trace:
            await self._show_log(trace, welcome)
        log.info("the client's connection has ended")

    async def _show_log(self, trace: Trace, welcome: Message) -> None:
        """The hall writes its log a moment after the close."""
        try:
            for _ in range(_LOG_TRIES):
                await asyncio.sleep(_LOG_EVERY_S)
                connections = await self._hall.connections()
                logged = next((each for each in connections if each["connection"] == welcome["connection"]), None)
                if logged and logged["closed_at"]:
                    trace.conclude(f"The hall's account:\n{describe(logged)}")
                    return
            trace.conclude("The hall has no account of this connection yet.")
        except ClientError as error:
            trace.conclude(f"The hall gave no account: {error}")

    def _warn(self, text: str) -> None:
        self._on_warning(harmless(text, self._hall.token))


def _ignore(_: bytes) -> None:
    pass
