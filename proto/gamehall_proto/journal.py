"""The entries of a game's journal.

Entry 0 is an `Opening`. Each later one is a header (what was done, by which seat, that seat's running number for
it, and its thinking time in milliseconds) and then a payload. A gateway encodes an action this way from the start,
so an accepted one passes through the referee and into every copy of the journal unchanged.
"""

import struct
from functools import lru_cache
from typing import Final

from gamehall_proto.bus_pb2 import Placement
from gamehall_proto.journal_pb2 import Ending, Opening

HEADER: Final = struct.Struct("!BBII")
HEADER_BYTES: Final = HEADER.size

MOVE: Final = 0
"""The payload is the action, packed, or as JSON which `with_note` may have added to."""
EXTEND: Final = 1
"""The seat asks for more time."""
LEAVE: Final = 2
"""The seat gives up. The payload is made by `parting`, and may end with a `refusal_note`."""
WAITED: Final = 3
"""The seat is still thinking. It enters the journal only as a time-out. The payload is a `refusal_note`."""
DRAW: Final = 4
"""The seat offers a draw, or accepts the offer that stands."""
TICK: Final = 5
"""A real-time game advances."""
SNAPSHOT: Final = 6
"""The payload is a `Snapshot`. A replay from the start skips it."""

UNNUMBERED: Final = 0
"""The number of an entry that the hall wrote, and that no player awaits an answer to."""

MAX_DETAIL_CHARACTERS: Final = 500
MAX_REFUSED_BYTES: Final = 2048
_NOT_TEXT: Final = b"\xff"  # UTF-8 never has it.


def with_note(action: bytes, note: bytes) -> bytes:
    """The payload of a MOVE, from its JSON and what `pack_note` gives."""
    return action + _NOT_TEXT + note if note else action


def read_move(payload: bytes, *, is_packed: int) -> tuple[bytes, bytes]:
    """The action and the note. A packed action may hold any byte, so it has no note."""
    if is_packed:
        return payload, b""
    action, _, note = payload.partition(_NOT_TEXT)
    return action, note


def parting(reason: str, detail: str, refused: bytes | None = None) -> bytes:
    """The payload of a LEAVE."""
    return f"{reason} {detail[:MAX_DETAIL_CHARACTERS]}".encode(errors="replace") + refusal_note(refused)


def refusal_note(refused: bytes | None) -> bytes:
    """Tells the record of the seat's last move, if that was refused."""
    return b"" if refused is None else _NOT_TEXT + refused[:MAX_REFUSED_BYTES]


def read_parting(payload: bytes) -> tuple[str, str]:
    """The reason and the detail."""
    reason, _, detail = payload.partition(_NOT_TEXT)[0].decode().partition(" ")
    return reason, detail


def refused_action(payload: bytes) -> bytes | None:
    """The action in a payload's `refusal_note`, if any."""
    _, found, action = payload.partition(_NOT_TEXT)
    return action if found else None


def void(reason: str, detail: str) -> bytes:
    """The ending of a game that counts for nothing."""
    return Ending(void=True, reason=reason, detail=detail[:MAX_DETAIL_CHARACTERS]).SerializeToString()


@lru_cache(maxsize=256)
def read_ending(encoded: bytes) -> Ending:
    """Not to be changed. Most games end in one of a few ways, and each node reads an ending more than once."""
    return Ending.FromString(encoded)


PLAYER_GONE: Final = void("not_started", "a player was gone before the game began")
OPENING_LOST: Final = void("hall_fault", "the hall lost the game just as it was to begin")
JOURNAL_LOST: Final = void("hall_fault", "every gateway with a seat in the game has stopped or failed")


def first_placement(opening: Opening, referee: str) -> Placement:
    """Where a game is in its first epoch."""
    return Placement(
        game=opening.game,
        epoch=opening.game,
        kind=opening.kind,
        referee=referee,
        seats=opening.seats,
        holders=dict.fromkeys(seat.gateway for seat in opening.seats),
        unrated=opening.unrated,
        options=opening.options,
        clocks=opening.match.clocks,
    )
