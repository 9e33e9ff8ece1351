"""Requests and responses in order: one request is under way at a time, and the rest wait their turn."""

from abc import abstractmethod
from collections import deque
from functools import partial
from typing import ClassVar, Final

from mypy_extensions import mypyc_attr
from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_gateway.lobby.host import LobbyHost
from gamehall_gateway.net.backlog import FREE_BYTES, Steps, work_of
from gamehall_gateway.net.lines import Lines
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.events import Event
from gamehall_gateway.sessions.session import Session
from gamehall_proto.errors import HallError, too_long_an_answer
from gamehall_proto.queries.base import MatchmakerRequest

MAX_WAITING_REQUESTS: Final = 1000
MAX_WAITING_BYTES: Final = 256 * 1024
_RESPONSE_BYTES_PER_WORK: Final = 1024


class Request:
    __slots__ = ("arguments", "command", "id")

    def __init__(self) -> None:
        self.command = ""
        self.arguments: dict[str, Json] = {}
        self.id: Json = None
        """Chosen by the client, for the response to repeat."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Conversation(Session):
    __slots__ = (
        "_advancing",
        "_ending",
        "_in_backlog",
        "_lines",
        "_owed_work",
        "_waiting",
        "_waiting_bytes",
        "message",
        "request",
    )

    max_line_bytes: ClassVar[int]
    host: LobbyHost

    def __init__(self, host: LobbyHost, wire: Wire) -> None:
        super().__init__(host, wire)
        self.request: Request | None = None
        """The one that awaits its response."""
        self.message = b""
        """The last request, until it succeeds."""
        self._waiting: deque[bytes | None] | None = None
        self._waiting_bytes = 0
        self._advancing = self._ending = self._in_backlog = False
        self._lines = Lines(self.max_line_bytes)
        self._owed_work = 0
        """A long response counts against the next request."""

    @abstractmethod
    def read(self, message: bytes | None, request: Request) -> None:
        """Fill a request in from a message, which is `None` if it was too long. May raise `HallError`."""

    @abstractmethod
    def perform(self, request: Request) -> None:
        """See that the request gets `succeed` or `fail`, now or later. Raising `HallError` fails it."""

    @abstractmethod
    def encode_success(self, request: Request, result: dict[str, Json]) -> bytes: ...

    @abstractmethod
    def encode_failure(self, request: Request, error: HallError) -> bytes: ...

    @abstractmethod
    def encode_event(self, event: Event) -> bytes: ...

    def received(self, data: bytes) -> None:
        is_free = len(data) <= FREE_BYTES and not (self._owed_work or self._in_backlog or self.closed)
        if is_free and (line := self._lines.only_line(data)):
            self.submit(line)
        else:
            self.host.run(self, self.one_by_one(self._lines.feed(data), self.submit))

    def set_paused(self, paused: bool) -> None:
        self._in_backlog = paused
        super().set_paused(paused)

    def arrived(self) -> bytes:
        return self._lines.unfinished or self.message

    def work_of(self, message: bytes | None) -> int:
        owed, self._owed_work = self._owed_work, 0
        return owed + work_of(message)

    def submit(self, message: bytes | None) -> None:
        if message is not None and not message.strip():
            return
        if self.request is None and not self._waiting:
            self._begin(message)
            return
        self._waiting = self._waiting or deque()
        self._waiting.append(message)
        self._waiting_bytes += len(message or b"")
        if len(self._waiting) > MAX_WAITING_REQUESTS or self._waiting_bytes > MAX_WAITING_BYTES:
            text = f"more than {MAX_WAITING_REQUESTS} requests, or {MAX_WAITING_BYTES} bytes, await a response"
            self.dismiss(text, "too_many_requests")

    def ended(self) -> None:
        self.received(b"\n")
        super().ended()

    def input_ended(self) -> None:
        """What was sent before the end is still answered, as `printf ... | nc` expects."""
        self._ending = True
        self._advance_soon()

    def succeed(self, request: Request, result: dict[str, Json] | None = None) -> None:
        if request is self.request:
            self.message = b""
            self._respond(self.encode_success(request, result or {}))

    def succeed_encoded(self, request: Request, result: bytes) -> None:
        """Like `succeed`, for a result that is in JSON."""
        if request is self.request:
            self.message = b""
            self._respond(self.encode_json_success(request, result))

    def fail(self, request: Request, error: HallError) -> None:
        if request is self.request:
            self.note_problem(str(error), self.message)
            self._respond(self.encode_failure(request, error))

    def tell(self, event: Event) -> None:
        self.wire.write(self.encode_event(event))

    def pending(self, *commands: str) -> Request | None:
        """The request under way, if it is one of these."""
        request = self.request
        return request if request is not None and request.command in commands else None

    def relay(self, request: Request, query: MatchmakerRequest) -> None:
        """Let the matchmaker's answer be the response."""

        def on_answer(result: bytes) -> None:
            # To write more, as a large tournament's report can be, would drop the connection.
            if len(result) > (most := self.host.settings.gateway.max_unsent_bytes):
                self.fail(request, too_long_an_answer(most))
            else:
                self.succeed_encoded(request, result)

        self.host.ask_encoded(query, on_answer, partial(self.fail, request))

    def encode_json_success(self, request: Request, result: bytes) -> bytes:
        """Like `encode_success`, for a result that is in JSON."""
        return self.encode_success(request, from_json(result) or {})

    def switch_to(self, protocol: str) -> None:
        successor = self.host.switch(self, protocol)
        if self._ending:
            successor.ended()

    def _begin(self, message: bytes | None) -> None:
        self.message = message or b""
        request = self.request = Request()
        try:
            self.read(message, request)
            self.perform(request)
        except HallError as error:
            self.fail(request, error)

    def _respond(self, response: bytes) -> None:
        if response:
            self.wire.write(response)
        self.request = None
        self._owed_work = len(response) // _RESPONSE_BYTES_PER_WORK
        if self._waiting or self._ending:
            self._advance_soon()

    def _advance_soon(self) -> None:
        """Not at once: the events that the last request caused come first."""
        if not self._advancing:
            self._advancing = True
            self.host.soon(partial(self.host.run, self, self._advance()))

    def _advance(self) -> Steps:
        while self._waiting and self.request is None:
            yield self.work_of(self._waiting[0])
            if self.closed:
                return
            message = self._waiting.popleft()
            self._waiting_bytes -= len(message or b"")
            self._begin(message)
        self._advancing = False
        if self._ending and self.request is None:
            self.close("disconnected")
