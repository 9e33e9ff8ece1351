"""The base of every protocol's adapter: one client connection, with bytes on one side and a game on the other."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar, Final, TypeAlias

from mypy_extensions import mypyc_attr

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.backlog import Steps, work_of
from gamehall_gateway.net.wire import Wire
from gamehall_gateway.sessions.host import HostOf, Login
from gamehall_gateway.sessions.notes import ConnectionNotes
from gamehall_gateway.sessions.seat import Player, Seat
from gamehall_proto.bus_pb2 import Offer
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.lobby_pb2 import TournamentOver, Waiting
from gamehall_proto.option_limits import OptionLimits, encode_limits

CHALLENGE_TIMEOUT_S: Final = 20
REGISTERED_ONLY: Final = "this hall is for registered names only"
_FORFEITS: Final = {"unavailable": "hall_fault", "kicked": "kicked"}

Host: TypeAlias = HostOf["Session"]


@mypyc_attr(allow_interpreted_subclasses=True)
class Session(Player):
    """Its player has an open ticket, or a seat, or neither."""

    __slots__ = ("closed", "host", "login", "notes", "omitted", "ticket", "wire")

    has_login: ClassVar[bool] = False
    """A client gives its name in this protocol, so its connections are logged."""
    protocol_limits: ClassVar[OptionLimits] = {}
    """For the options that change a game's start or rules, and that the protocol cannot tell."""

    def __init__(self, host: Host, wire: Wire) -> None:
        self.host = host
        self.wire = wire
        self.login: Login | None = None
        self.ticket = 0
        self.seat = None
        self.closed = False
        self.omitted = 0
        """What the client has asked not to be sent, as in the message `Seat`."""
        self.notes: ConnectionNotes | None = None
        """For the connection log. Only players have them, and only if their protocol gives them a name."""

    @classmethod
    @abstractmethod
    def goodbye(cls, settings: Settings, text: str, code: str = "unavailable") -> bytes:
        """The protocol's way of turning a client away."""

    def encoded_limits(self) -> str:
        """Its `OptionLimits` in JSON, or nothing if it has none."""
        return encode_limits(self.protocol_limits)

    def switched(self) -> None:
        """The connection began on the JSON protocol, and has brought its login from there."""

    # For the connection log

    @abstractmethod
    def expected(self) -> str:
        """What the hall is waiting for, if anything."""

    @abstractmethod
    def arrived(self) -> bytes:
        """What the client has sent towards that."""

    def note_game(self, game: int) -> None:
        if self.notes:
            self.notes.note_game(game)

    def note_problem(self, text: str, sent: bytes = b"") -> None:
        if self.notes:
            self.notes.note_problem(text, sent)

    # From the client

    @abstractmethod
    def received(self, data: bytes) -> None: ...

    def ended(self) -> None:
        """The client will send no more."""
        self.host.run(self, self.one_by_one([b""], lambda _: self.input_ended()))

    def input_ended(self) -> None:
        """All that the client sent has been handled."""
        self.close("disconnected")

    def lost(self, why_dropped: str = "") -> None:
        self.close(self.reason_when_dropped() if why_dropped else "disconnected", why_dropped)

    # From the hall

    @abstractmethod
    def offer(self) -> Offer:
        """What the player offers to play, under its present ticket."""

    @abstractmethod
    def expired(self) -> None:
        """The deadline from `set_deadline` has passed."""

    def waiting(self, news: Waiting) -> None:
        """The player's offer found no opponent at once."""

    def tournament_over(self, news: TournamentOver) -> None:
        """The player is no longer kept for a tournament."""
        if self.ticket:
            self.host.offer(self)

    def beat(self) -> None:
        """The session's next heartbeat is due."""

    def game_failed(self, ending: Ending) -> None:
        """Offer the player anew, unless the game would only fail again."""
        if ending.reason == "game_fault":
            self.dismiss(ending.detail)
        else:
            self.host.offer(self)

    def is_ending_a_game(self) -> bool:
        """Its game is over, but the protocol has more to say about that."""
        return False

    def can_change_gateway(self) -> bool:
        """Its client has a token with which it could resume its seat at any gateway."""
        return False

    def dismiss(self, text: str, code: str = "unavailable") -> None:
        self.wire.write(self.goodbye(self.host.settings, text, code))
        if self.notes:
            self.notes.code = code
        self.close(_FORFEITS.get(code) or self.reason_when_dropped(), text)

    def set_paused(self, paused: bool) -> None:
        self.wire.set_paused(paused)

    # For adapters

    def may_play(self) -> bool:
        if not self.host.settings.access.registered_only:
            return True
        return bool((login := self.login) and (login.registered or login.house or login.job))

    def is_in_job(self) -> bool:
        return bool(self.login and self.login.job)

    def reason_when_dropped(self) -> str:
        """A runner must know who hung up: if neither the hall nor its program did, the game does not count."""
        return "dropped" if self.is_in_job() else "disconnected"

    def guest_name(self) -> str:
        """A name for a player whose protocol has none."""
        return f"guest-{self.host.label(self.ticket)}"

    def one_by_one(self, messages: Iterable[bytes | None], handle: Callable[[bytes | None], None]) -> Steps:
        """Steps for `Host.run`, which stop when the session closes."""
        for message in messages:
            yield self.work_of(message)
            if self.closed:
                return
            handle(message)

    def work_of(self, message: bytes | None) -> int:
        return work_of(message)

    def set_deadline(self, seconds: float) -> None:
        self.host.set_deadline(self, seconds)

    def clear_deadline(self) -> None:
        self.host.clear_deadline(self)

    def close(self, reason: str, detail: str = "") -> None:
        """End the connection. A game in progress is forfeited for this reason."""
        if self.closed:
            return
        self.closed = True
        self.host.session_closed(self, reason, detail)
        if self.seat:
            self.leave_seat(self.seat, reason, detail)
        self.wire.close()

    def leave_seat(self, seat: Seat, reason: str, detail: str) -> None:
        seat.leave(reason, detail)
