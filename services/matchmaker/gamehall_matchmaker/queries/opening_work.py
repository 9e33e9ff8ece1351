"""What it costs to check a game's option `moves`, which anyone can send. Every ply is played."""

from typing import Final

from gamehall_games.game import Json
from gamehall_games.opening_moves import MAX_OPENING_CHARACTERS

_LEAST_CHARACTERS_PER_PLY: Final = 3


def opening_work(arguments: Json) -> int:
    """At least one unit for each ply in a request's `options`."""
    match arguments:
        case {"options": {"moves": str(moves)}}:
            return min(len(moves), MAX_OPENING_CHARACTERS) // _LEAST_CHARACTERS_PER_PLY
    return 0
