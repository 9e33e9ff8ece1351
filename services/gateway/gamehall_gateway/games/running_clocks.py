"""Makes a spectator's state say what is left on the clocks now. A referee states them as of the turn's start."""

from collections.abc import Sequence
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_games.game import Json
from gamehall_proto.lobby_pb2 import RunningClock

_AFTER_THE_VIEW: Final = b',"to_act":'


def with_running_clocks(state: bytes, clocks: Sequence[RunningClock], seats: int, age_ms: int) -> bytes:
    """`clocks` were true `age_ms` ago. The view, which may be long, is not parsed."""
    if not clocks:
        return state
    view, _, rest = state.rpartition(_AFTER_THE_VIEW)
    return b"%b,%b" % (view, to_json(_corrected(rest, clocks, seats, age_ms))[1:])


def times_of(state: bytes, clocks: Sequence[RunningClock], seats: int) -> dict[str, Json]:
    """Only the fields that tell times, for `clocks` that are true now."""
    fields = _corrected(state.rpartition(_AFTER_THE_VIEW)[2], clocks, seats, 0)
    return {name: fields[name] for name in ("clocks_ms", "times_left_ms") if name in fields}


def _corrected(rest: bytes, clocks: Sequence[RunningClock], seats: int, age_ms: int) -> dict[str, Json]:
    fields: dict[str, Json] = from_json(b'{"to_act":' + rest)
    for clock in clocks:
        seat, spent_ms = clock.seat, clock.spent_ms + age_ms
        if (clocks_ms := fields.get("clocks_ms")) and clocks_ms[seat] is not None:
            clocks_ms[seat] = max(0, clocks_ms[seat] - spent_ms)
        if clock.HasField("allowed_ms"):
            fields.setdefault("times_left_ms", [None] * seats)[seat] = max(0, clock.allowed_ms - spent_ms)
    return fields
