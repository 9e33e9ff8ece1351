"""The base of every protocol's adapter: one client connection, with bytes on one side and a game on the other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, Final

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.backlog import Steps, work_of
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.connection_log import ConnectionNotes
from gamehall_gateway.sessions.logins import Login
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import TournamentOver, Waiting
from gamehall_proto.option_limits import OptionLimits, encode_limits

if TYPE_CHECKING:
    from gamehall_gateway.gateway import Gateway

CHALLENGE_TIMEOUT_S: Final = 20
_FORFEITS: Final = {"unavailable": "hall_fault", "kicked": "kicked"}


class Session(ABC):
    """Its player has an open ticket, or a seat, or neither."""

    __slots__ = ("closed", "entry", "gateway", "login", "seat", "ticket", "wire")

    protocol_limits: ClassVar[OptionLimits] = {}
    """For the options that change a game's start or rules, and that the protocol cannot tell."""

    def __init__(self, gateway: "Gateway", wire: Wire) -> None:
        self.gateway = gateway
        self.wire = wire
        self.login: Login | None = None
        self.ticket = 0
        self.seat: Seat | None = None
        self.closed = False
        self.entry: ConnectionNotes | None = None
        """For the connection log. A house player has none, nor has a client whose protocol gives it no name."""

    @classmethod
    @abstractmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        """The protocol's way of turning a client away."""

    def encoded_limits(self) -> str:
        """Its `OptionLimits` in JSON, or nothing if it has none."""
        return encode_limits(self.protocol_limits)

    def switched(self) -> None:  # noqa: B027
        """The connection began on the JSON protocol, and has brought its login from there."""

    # For the connection log

    @abstractmethod
    def expected(self) -> str:
        """What the hall is waiting for, if anything."""

    @abstractmethod
    def arrived(self) -> bytes:
        """What the client has sent towards that."""

    def note_problem(self, text: str, sent: bytes = b"") -> None:
        if self.entry:
            self.entry.note_problem(text, sent)

    # From the client

    @abstractmethod
    def received(self, data: bytes) -> None: ...

    def ended(self) -> None:
        """The client will send no more."""
        self.gateway.backlog.run(self, self.one_by_one([b""], lambda _: self.input_ended()))

    def input_ended(self) -> None:
        """All that the client sent has been handled."""
        self.close("disconnected")

    def lost(self) -> None:
        """The connection is gone."""
        self.close("disconnected")

    # From the hall

    @abstractmethod
    def offer(self) -> Offer:
        """What the player offers to play, under its present ticket."""

    @abstractmethod
    def game_started(self, seat: Seat) -> None: ...

    @abstractmethod
    def show(self, view: bytes, prompt: bool) -> None:
        """The game has changed. With `prompt`, the player's turn begins."""

    @abstractmethod
    def refused(self, code: str, detail: str) -> None:
        """The referee did not accept the player's oldest unanswered action."""

    @abstractmethod
    def game_ended(self, seat: Seat, ending: Ending) -> None: ...

    @abstractmethod
    def expired(self) -> None:
        """The deadline from `set_deadline` has passed."""

    def accepted(self) -> None:  # noqa: B027
        """The referee accepted an action of the player's."""

    def waiting(self, news: Waiting) -> None:  # noqa: B027
        """The player's offer found no opponent at once."""

    def tournament_over(self, news: TournamentOver) -> None:
        """The player is no longer kept for a tournament."""
        if self.ticket:
            self.gateway.offers.offer(self)

    def beat(self) -> None:  # noqa: B027
        """The time that the session set in its gateway's `heartbeats` has come."""

    def game_failed(self, ending: Ending) -> None:
        """A game that the player never heard of is off. Unless it would only fail again, the player is offered anew."""
        if ending.reason == "game_fault":
            self.dismiss(ending.detail)
        else:
            self.gateway.offers.offer(self)

    def dismiss(self, text: str, code: str = "unavailable") -> None:
        """Turn the client away. With the default code, that is through no fault of its own."""
        self.wire.write(self.goodbye(self.gateway.settings, text, code))
        if self.entry:
            self.entry.code = code
        self.close(_FORFEITS.get(code, "disconnected"), text)

    def set_paused(self, paused: bool) -> None:
        self.wire.set_paused(paused)

    # For adapters

    def one_by_one(self, messages: Iterable[bytes | None], handle: Callable[[bytes | None], None]) -> Steps:
        """Steps for the gateway's backlog, which stop when the session closes."""
        for message in messages:
            yield self.work_of(message)
            if self.closed:
                return
            handle(message)

    def work_of(self, message: bytes | None) -> int:
        return work_of(message)

    def set_deadline(self, seconds: float) -> None:
        self.gateway.deadlines[self] = self.gateway.now + seconds

    def clear_deadline(self) -> None:
        self.gateway.deadlines.pop(self, None)

    def close(self, reason: str, detail: str = "") -> None:
        """End the connection. A game in progress is forfeited for this reason."""
        if self.closed:
            return
        self.closed = True
        if self.entry:
            self.gateway.connection_log.close(self, self.entry, reason, detail)
        if self.seat:
            self.leave_seat(self.seat, reason, detail)
        self.gateway.forget(self)
        self.wire.close()

    def leave_seat(self, seat: Seat, reason: str, detail: str) -> None:
        seat.leave(reason, detail)
