"""What the matchmaker knows of one live game."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from gamehall_proto.bus_pb2 import Placement
from gamehall_proto.journal_pb2 import Opening, SeatClock, Unrated
from gamehall_proto.sharing import shared


class Occupant(NamedTuple):
    """A `Seat` as plain values, which take far less memory than a message."""

    gateway: str
    ticket: int
    name: str
    packed: bool
    resumable: bool = False
    login: int = 0
    registered: bool = False
    house: bool = False
    key: str = ""
    omitted: int = 0


class Finished(NamedTuple):
    ending: bytes
    players: tuple[str, ...]
    referee: str


@dataclass(slots=True)
class LiveGame:
    game: int
    epoch: int
    kind: str
    referee: str
    occupants: list[Occupant]
    holders: tuple[str, ...]
    unrated: Unrated
    options: str
    clocks: tuple[SeatClock, ...]
    """By seat, if a match has set them."""
    inheritable: bool = True
    """The referee's own copy of the journal is known not to be left over from an epoch that was replaced."""

    @classmethod
    def from_report(cls, placement: Placement) -> Self:
        occupants = [Occupant(*[getattr(seat, field) for field in Occupant._fields]) for seat in placement.seats]
        holders = tuple(placement.holders)
        game, epoch, unrated = placement.game, placement.epoch, placement.unrated
        options, clocks = shared(placement.options), copied(placement.clocks)
        return cls(game, epoch, placement.kind, placement.referee, occupants, holders, unrated, options, clocks, False)

    def placement(self) -> Placement:
        placement = Placement(
            game=self.game,
            epoch=self.epoch,
            kind=self.kind,
            referee=self.referee,
            holders=self.holders,
            unrated=self.unrated,
            options=self.options,
            clocks=self.clocks,
        )
        add_seats(placement, self.occupants)
        return placement

    def lose(self, gateway: str) -> None:
        self.holders = tuple(holder for holder in self.holders if holder != gateway)
        self.occupants = [
            occupant._replace(gateway="") if occupant.gateway == gateway else occupant for occupant in self.occupants
        ]


def add_seats(message: Opening | Placement, occupants: list[Occupant]) -> None:
    for gateway, ticket, name, packed, resumable, login, registered, house, key, omitted in occupants:
        seat = message.seats.add(gateway=gateway, ticket=ticket, name=name, packed=packed)
        if login:
            seat.resumable, seat.login, seat.registered = resumable, login, registered
            seat.house, seat.key, seat.omitted = house, key, omitted


def copied(clocks: Iterable[SeatClock]) -> tuple[SeatClock, ...]:
    """A part of a message would keep the whole in memory."""
    return tuple([SeatClock.FromString(each.SerializeToString()) for each in clocks])
