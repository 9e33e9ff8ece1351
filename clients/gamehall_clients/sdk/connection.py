"""One connection on the JSON protocol: requests with their responses, events, and heartbeats."""

import asyncio
import json
import ssl
from collections import deque
from collections.abc import Callable
from typing import Any, Final, Self

from gamehall_clients.sdk.dial import cause_of
from gamehall_clients.sdk.json_stream import (
    MAX_LINE_BYTES,
    MISREADINGS,
    ConnectionLost,
    JsonStream,
    Message,
    Refused,
    cause_in,
    encode_request,
)
from gamehall_proto.protocols import PROTOCOLS

DEFAULT_HOST: Final = "127.0.0.1"
DEFAULT_PORT: Final = PROTOCOLS["json_lines"].default_port
DEFAULT_HEARTBEAT_S: Final = 5.0
MAX_UNREAD_EVENTS: Final = 10_000
_MISSED_HEARTBEATS: Final = 3
_DECODER: Final = json.JSONDecoder()


class Connection(asyncio.Protocol):
    """Made by `open`. As a context manager, it leaves the hall at the end of the block."""

    def __init__(self, writer: asyncio.StreamWriter, silence_s: float, *, echo: bool = True) -> None:
        self.echo = echo
        self._writer = writer
        self._on_refusal: Callable[[Refused], None] | None = None
        self._responses: deque[asyncio.Future[Message | None]] = deque()
        self._events: asyncio.Queue[Message | Exception] = asyncio.Queue()
        self._unless: Callable[[Message], bool] | None = None
        self._unread = bytearray()
        self._loss: ConnectionLost | None = None
        self._loop = asyncio.get_running_loop()
        self._heard_at = self._loop.time()
        self._watch = self._loop.call_later(silence_s, self._check_silence, silence_s)

    @classmethod
    async def open(
        cls,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        *,
        heartbeat_s: float = DEFAULT_HEARTBEAT_S,
        tls: ssl.SSLContext | None = None,
        legal: bool = True,
        echo: bool = True,
    ) -> Self:
        """Connect, and say hello. `legal` and `echo` are arguments of that."""
        silence_s = _MISSED_HEARTBEATS * heartbeat_s
        unwanted = {name: False for name, is_wanted in (("legal", legal), ("echo", echo)) if not is_wanted}
        stream = await JsonStream.open(host, port, tls, silence_s, heartbeat_s=heartbeat_s, **unwanted)
        self = cls(stream.writer, silence_s, echo=echo)
        await stream.hand_over(self)
        return self

    async def request(self, command: str, /, **arguments: Any) -> Message:
        """The response. Raises `Refused` or `ConnectionLost`. Requests may overlap, and are answered in order."""
        response = await self._send(command, arguments)
        if response is None:
            assert self._loss
            raise self._loss
        if not response["ok"]:
            raise Refused(*cause_in(response))
        return response

    def send_move(self, move: Message, on_refusal: Callable[[Refused], None]) -> None:
        """Only without `echo`. The hall answers only to refuse it, and the latest `on_refusal` hears of that."""
        line = encode_request("move", **move)
        self._on_refusal = on_refusal
        if not self._loss:
            self._writer.write(line)

    async def event(self, unless: Callable[[Message], bool] | None = None) -> Message:
        """The next event. Raises `ConnectionLost` when no more can come.

        `unless` is offered each event that comes during the wait. If it returns true, the wait goes on unbroken.
        """
        self._unless = unless
        try:
            event = await self._events.get()
        finally:
            self._unless = None
        if event is self._loss:
            self._events.put_nowait(event)
        if isinstance(event, Exception):
            raise event
        return event

    def leave(self) -> None:
        """Close the connection, and give up any game."""
        self._send("exit", {})
        self.drop()

    def drop(self) -> None:
        """Close the connection. The hall keeps a seat for a while, to be resumed."""
        self._lose(ConnectionLost("the connection is closed"))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.leave()

    def _send(self, command: str, arguments: Message) -> asyncio.Future[Message | None]:
        # Without `echo`, an id gets a move its response, and tells any response from a refusal of `send_move`.
        line = encode_request(command, **(arguments if self.echo else {"id": 0, **arguments}))
        response: asyncio.Future[Message | None] = self._loop.create_future()
        if self._loss:
            response.set_result(None)
        else:
            self._responses.append(response)
            self._writer.write(line)
        return response

    def data_received(self, data: bytes) -> None:
        self._unread += data
        try:
            if b"\n" in data:
                self._heard_at = self._loop.time()
                *lines, self._unread = self._unread.split(b"\n")
                for line in lines:
                    if not self._loss:
                        self._take(_DECODER.decode(line.decode()))
            if len(self._unread) > MAX_LINE_BYTES:
                raise ValueError("a line without an end")
        except MISREADINGS:
            self._lose(ConnectionLost("that port does not speak the hall's JSON protocol"))

    def connection_lost(self, error: Exception | None) -> None:
        if isinstance(error, OSError):
            self._lose(ConnectionLost(f"the connection broke: {cause_of(error)}"))
        else:
            self._lose(ConnectionLost("the hall closed the connection"))

    def _check_silence(self, silence_s: float) -> None:
        """One timer for many lines, which is cheaper than one for each."""
        if (left_s := self._heard_at + silence_s - self._loop.time()) > 0:
            self._watch = self._loop.call_later(left_s, self._check_silence, silence_s)
        else:
            self._lose(ConnectionLost(f"the hall was silent for {silence_s:g} s"))

    def _take(self, message: Message) -> None:
        if "ok" in message:
            if not message["ok"]:
                cause = cause_in(message)  # Checked here, where a faulty message ends the connection.
                if self._on_refusal and message["id"] is None:
                    self._on_refusal(Refused(*cause))
                    return
            if not (response := self._responses.popleft()).cancelled():
                response.set_result(message)
        elif message["event"] == "ping":
            self._send("ping", {})
        elif message["event"] == "bye":
            self._lose(ConnectionLost(message["message"], message["error"]))
        elif self._unless and self._events.empty():
            try:
                if not self._unless(message):
                    self._events.put_nowait(message)
            except Exception as error:  # It is the caller's own.
                self._events.put_nowait(error)
        elif self._events.qsize() < MAX_UNREAD_EVENTS:
            self._events.put_nowait(message)
        else:
            self._lose(ConnectionLost(f"{MAX_UNREAD_EVENTS} events were left unread"))

    def _lose(self, loss: ConnectionLost) -> None:
        if self._loss:
            return
        self._loss = loss
        self._watch.cancel()
        self._writer.close()
        self._events.put_nowait(loss)
        for response in self._responses:
            if not response.cancelled():
                response.set_result(None)
