"""A player's place in a game, as its gateway sees it: numbered actions, and the time spent thinking."""

from abc import ABC, abstractmethod
from typing import Final, Protocol

from mypy_extensions import mypyc_attr

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_bus.rate_limit import RateLimit
from gamehall_gateway.sessions.events import GameInfo
from gamehall_proto.entries import Entries
from gamehall_proto.journal import HEADER, HEADER_BYTES, LEAVE, MOVE, UNNUMBERED, WAITED, parting, refusal_note
from gamehall_proto.journal_pb2 import Ending, Opening

MAX_UNANSWERED: Final = 128
INPUTS_PER_S: Final = 50
INPUT_BURST: Final = 500
MAX_INPUT_BYTES: Final = 128
"""These bound the journal of a real-time game."""
_MAX_ELAPSED_MS: Final = 2**32 - 1
_header: Final = HEADER.pack


@mypyc_attr(allow_interpreted_subclasses=True)
class Player(ABC):
    """The side of a session that its game talks to."""

    __slots__ = ("seat",)

    seat: "Seat | None"

    @abstractmethod
    def game_started(self, seat: "Seat") -> None: ...

    @abstractmethod
    def show(self, view: bytes, prompt: bool) -> None:
        """The game has changed. With `prompt`, the player's turn begins."""

    @abstractmethod
    def refused(self, code: str, detail: str) -> None:
        """The referee did not accept the player's oldest unanswered action."""

    @abstractmethod
    def game_ended(self, seat: "Seat", ending: Ending) -> None: ...

    @abstractmethod
    def game_failed(self, ending: Ending) -> None:
        """A game that the player never heard of is off."""

    @abstractmethod
    def dismiss(self, text: str, code: str = "unavailable") -> None:
        """Turn the client away. With the default code, that is through no fault of its own."""

    def accepted(self) -> None:  # noqa: B027
        """The referee accepted an action of the player's."""


class SeatJournal(Protocol):
    """What a seat and its player see of their game's `Journal`."""

    game: int
    epoch: int
    entries: Entries
    started: bool
    seats: dict[int, "Seat"]
    node: Node
    live: Link | None
    live_since: float

    def opening(self) -> Opening: ...

    def info(self) -> GameInfo: ...


class Seat:
    __slots__ = (
        "_inputs",
        "_moved_at",
        "fresh",
        "gone",
        "index",
        "journal",
        "number",
        "owes_move",
        "prompted_at",
        "refused_move",
        "session",
        "ticket",
        "unanswered",
    )

    def __init__(self, journal: SeatJournal, index: int, ticket: int, session: Player | None) -> None:
        self.journal = journal
        self.index = index
        self.ticket = ticket
        self.fresh = False
        """It was resumed here, and the referee has yet to say where it stands."""
        self.gone = False
        """It has forfeited, and the others play on. A seat on a game's own protocol never learns that."""
        self.session = session
        """`None` while the player is away, and once it has left."""
        self.unanswered: tuple[bytes, ...] = ()
        """Actions that the referee has neither accepted nor refused. They are sent again in each new epoch."""
        self.owes_move = False
        self.prompted_at = 0.0
        self._moved_at = 0.0
        self.refused_move: bytes | None = None
        """The seat's last move, if it was refused. The record keeps it if the seat forfeits before it moves again."""
        self._inputs: RateLimit | None = None
        self.number = 0

    def act(self, what: int, payload: bytes = b"") -> bool:
        """Send an action. False if too many are unanswered, in which case it is dropped."""
        if len(self.unanswered) >= MAX_UNANSWERED and what != LEAVE:
            return False
        journal = self.journal
        self.number += 1
        entry = _header(what, self.index, self.number, self._elapsed_ms()) + payload
        if what == MOVE:
            self.owes_move, self.refused_move = False, None
            self._moved_at = journal.node.now
        elif what == LEAVE:
            entry += refusal_note(self.refused_move)
        self.unanswered += (entry,)
        if journal.live:
            journal.live.rows.append((journal.epoch, entry))
        return True

    def send_input(self, payload: bytes) -> bool:
        """Act in a real-time game. False if that is too much, in which case it is dropped."""
        self._inputs = self._inputs or RateLimit(INPUTS_PER_S, INPUT_BURST)
        return len(payload) <= MAX_INPUT_BYTES and self._inputs.spend(self.journal.node.now) and self.act(MOVE, payload)

    def leave(self, reason: str, detail: str = "") -> None:
        """Give the game up, and hear no more of it. A house player's going is the hall's doing, as in an upgrade."""
        if reason in ("quit", "disconnected") and self.is_house():
            reason, detail = "hall_fault", "the house player was stopped"
        self.vacate()
        self.act(LEAVE, parting(reason, detail))

    def vacate(self) -> Player | None:
        """Part the seat from its session, and return that."""
        session, self.session = self.session, None
        if session:
            session.seat = None
        return session

    def is_house(self) -> bool:
        """False while a gateway that has joined for a resumed seat waits for its copy of the journal."""
        return bool(self.journal.entries) and self.journal.opening().seats[self.index].house

    def is_in_play(self) -> bool:
        """False once its game has ended, or it has been resumed on another connection."""
        return self.journal.seats.get(self.index) is self

    def spent_ms(self) -> int:
        """The thinking time of a turn that has no accepted move yet."""
        if not self.unanswered:
            return self._elapsed_ms()
        moves = [HEADER.unpack_from(entry)[3] for entry in self.unanswered if entry[0] == MOVE]
        return max([self._elapsed_ms(), *moves])

    def answered(self, entry: bytes) -> None:
        unanswered = self.unanswered
        self.unanswered = () if len(unanswered) == 1 else tuple(other for other in unanswered if other != entry)

    def refused(self, number: int, code: str, detail: str) -> None:
        for entry in self.unanswered:
            what, _, its_number, _ = HEADER.unpack_from(entry)
            if its_number == number:
                self.answered(entry)
                if what == MOVE:
                    self.refused_move = entry[HEADER_BYTES:]
                    if code != "not_your_turn" and not self._inputs:
                        self._resume_turn()
                if self.session:
                    self.session.refused(code, detail)
                if not self.owes_move:
                    self.refused_move = None
                return

    def waited(self, excused_s: float = 0) -> bytes:
        """The answer to a clock query."""
        elapsed_ms = max(0, self._elapsed_ms() - int(excused_s * 1000))
        return _header(WAITED, self.index, UNNUMBERED, elapsed_ms) + refusal_note(self.refused_move)

    def _resume_turn(self) -> None:
        """The clock runs on through a refused move, or illegal moves could stall a game. A hand-over is not charged."""
        self.owes_move = True
        if self.journal.live_since > self._moved_at:
            self.prompted_at += self.journal.live_since - self._moved_at
        if self.journal.live:
            # A clock query that crossed the move was told of no thinking time.
            self.journal.live.rows.append((self.journal.epoch, self.waited()))

    def _elapsed_ms(self) -> int:
        if not self.owes_move:
            return 0
        node = self.journal.node
        elapsed_ms = int((node.now - self.prompted_at - node.lag) * 1000)
        return 0 if elapsed_ms < 0 else elapsed_ms if elapsed_ms < _MAX_ELAPSED_MS else _MAX_ELAPSED_MS
