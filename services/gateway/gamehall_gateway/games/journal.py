"""A gateway's copy of one game's journal, with the seats that it has in that game."""

from functools import lru_cache

from gamehall_bus.link import Link
from gamehall_bus.node import Node
from gamehall_gateway.sessions.events import GameInfo
from gamehall_gateway.sessions.seat import Seat
from gamehall_proto.bus_pb2 import Holding, JournalCopy, Placement, Result
from gamehall_proto.entries import Entries
from gamehall_proto.journal import first_placement
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.sharing import shared


@lru_cache(maxsize=1)
def read_opening(encoded: bytes) -> Opening:
    """At a game's start and end, each of its seats needs it in turn."""
    return Opening.FromString(encoded)


@lru_cache(maxsize=1)
def _info_of(game: int, encoded_opening: bytes) -> GameInfo:
    opening = read_opening(encoded_opening)
    return GameInfo(game, shared(opening.kind), [seat.name for seat in opening.seats[:]])


class Journal:
    __slots__ = (
        "_placement",
        "announced",
        "ending",
        "entries",
        "epoch",
        "game",
        "link",
        "live",
        "live_since",
        "node",
        "referee",
        "seats",
        "spent_ms",
        "started",
        "written_in",
    )

    def __init__(self, node: Node, game: int, opening: bytes, link: Link) -> None:
        self.node = node
        self.game = game
        self.epoch = self.written_in = game if opening else 0
        self.entries = Entries(opening)
        """Empty while a gateway that has joined for a resumed seat waits for its copy."""
        self.ending = b""
        self.announced = False
        self.seats: dict[int, Seat] = {}
        self.started = False
        self.referee = link.peer
        self.link: Link | None = link
        """The link to this epoch's referee, until it breaks."""
        self.live: Link | None = None
        """The same link, once the referee takes actions."""
        self.live_since = 0.0
        self.spent_ms: dict[int, int] | None = None
        """The thinking time of seats that have been resumed since the game was last live."""
        self._placement = b""

    def opening(self) -> Opening:
        """Not to be changed or kept."""
        return read_opening(self.entries.opening)

    def info(self) -> GameInfo:
        return _info_of(self.game, self.entries.opening)

    def holding(self) -> Holding:
        placement = Placement.FromString(self._placement) if self._placement else None
        return Holding(placement=placement or first_placement(self.opening(), self.referee), live=bool(self.link))

    def result(self) -> Result | None:
        """What must get on record. Before it is announced, an ending may yet be replaced in a later epoch."""
        if not (self.announced and self.ending) or Ending.FromString(self.ending).void:
            return None
        return Result(game=self.game, epoch=self.epoch, ending=self.ending, entries=self.entries.without_snapshots())

    def move_to(self, link: Link, placement: Placement) -> JournalCopy:
        """Enter a new epoch, and return the copy that its referee asked for."""
        self.link, self.live, self.epoch, self.referee = link, None, placement.epoch, link.peer
        self._placement = placement.SerializeToString()
        copy = JournalCopy(
            game=self.game,
            epoch=self.epoch,
            written_in=self.written_in,
            ending=self.ending,
            started=self.started,
            fresh=[index for index, seat in self.seats.items() if seat.fresh],
            spent_ms=self.spent_ms,
        )
        return self.entries.into(copy)

    def unseat(self, seat: Seat) -> None:
        """The seat has been resumed on another connection, so this one can no longer act."""
        del self.seats[seat.index]
        if not seat.fresh:
            self.spent_ms = {**(self.spent_ms or {}), seat.index: seat.spent_ms()}
        if session := seat.vacate():
            session.dismiss("your seat has been resumed on another connection", "replaced")

    def start(self, link: Link) -> None:
        self.spent_ms = None
        self.live, self.live_since, self.written_in = link, self.node.now, self.epoch
        for seat in self.seats.values():
            if seat.unanswered:
                link.rows.extend((self.epoch, entry) for entry in seat.unanswered)
        if not self.started:
            self.started = True
            for seat in self.seats.values():
                if seat.session and not seat.fresh:
                    seat.session.game_started(seat)

    def announce(self, ending: Ending) -> None:
        """Free the seats, and tell their players why."""
        seats, self.seats, self.announced = self.seats, {}, True
        for seat in seats.values():
            if session := seat.vacate():
                if self.started:
                    session.game_ended(seat, ending)
                else:
                    session.game_failed(ending)
