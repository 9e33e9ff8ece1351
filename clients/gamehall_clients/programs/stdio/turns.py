"""What a `stdio` program reads."""

import json
from dataclasses import fields, replace
from typing import Final

from gamehall_clients.sdk.bots import Turn

_FIELDS: Final = tuple(field.name for field in fields(Turn))
_ONLY_IN_A_MATCH: Final = ("increments_ms", "moves_to_go")
_ENCODER: Final = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


def encode_turn(turn: Turn) -> bytes:
    """One line of JSON with the fields of a `Turn`. It is all ASCII, so a program reads it in any locale."""
    told = {name: getattr(turn, name) for name in _FIELDS}
    for name in _ONLY_IN_A_MATCH:
        if told[name] is None:
            del told[name]
    return _ENCODER.encode(told).encode() + b"\n"


def within(turn: Turn, movetime_s: float) -> Turn:
    """Without the margin that the hall allows beyond a fixed time for each move. With 0 there is no such time."""
    if not movetime_s or turn.time_ms is None:
        return turn
    time_ms = min(turn.time_ms, max(1, round(1000 * movetime_s)))
    return replace(turn, time_ms=time_ms, options=turn.options | {"move_timeout_s": movetime_s})
