"""A finished game of an arena, as it is stored and shown."""

import struct
from collections.abc import Sequence
from typing import Final

from pydantic import AwareDatetime, BaseModel

from gamehall_proto.arena.spec import Purpose
from gamehall_proto.names import key_of
from gamehall_proto.runs import Failure

FILLER: Final = 0
"""In place of a version's id: a house player that only fills a table."""
UNPLACED: Final = 0
"""In place of a place: the game was not played, because another program did not start. It beats only such programs."""


class PlayedSeat(BaseModel):
    name: str
    version: int
    """The entrant's own number for it, from 1. A filler has 0."""
    place: int
    failure: Failure | None = None


class PlayedGame(BaseModel):
    game: int
    purpose: Purpose
    ended_at: AwareDatetime
    seats: list[PlayedSeat]
    message: str
    """Why it ended. It is public, so it quotes no log."""
    has_replay: bool = True
    """False if a program did not start."""

    def entrants(self) -> dict[str, int]:
        """The seat of each, by the key of its name. A filler is no entrant, whatever its name."""
        return {key_of(each.name): seat for seat, each in enumerate(self.seats) if each.version}


def pack_result(versions: Sequence[int], places: Sequence[int], deadline: int = 0) -> bytes:
    """A rated game, stored so that a million load fast. The versions' ids and their places go by seat.

    Only a closing game has a `deadline`: the latest of its players' deadlines, in seconds since 1970.
    """
    seats = b"".join(struct.pack("<IB", *seat) for seat in zip(versions, places, strict=True))
    return seats + struct.pack("<I", deadline)
