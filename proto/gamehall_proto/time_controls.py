"""The time controls of a game's seats. In a match they may differ, and then replace those in the game's options."""

from collections.abc import Iterable
from typing import Final

from pydantic_core import from_json

from gamehall_proto.journal_pb2 import Opening, SeatClock

HANG_GUARD_MS: Final = 600_000
"""The limit on each move where a match limits only nodes or depth. It is no time control."""


def list_time_controls(clocks: Iterable[SeatClock]) -> list[dict[str, int]]:
    """As clients are told them."""
    return [
        {"base_ms": each.base_ms, "increment_ms": each.increment_ms, "moves": each.moves, "move_ms": each.move_ms}
        for each in clocks
    ]


def time_limits_s(opening: Opening, seat: int) -> tuple[float, float]:
    """The seat's time for one move, and the time that its clock starts with. 0 is no limit."""
    if clocks := opening.match.clocks:
        return clocks[seat].move_ms / 1000, clocks[seat].base_ms / 1000
    options = from_json(opening.options)
    return options["move_timeout_s"], options["clock_s"]
