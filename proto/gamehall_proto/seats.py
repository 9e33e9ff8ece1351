"""A game's seats: how many it may have, and what one may ask not to be sent."""

from typing import Final

MAX_SEATS: Final = 6

OMIT_LEGAL: Final = 1
"""A seat's states do not list its legal actions."""
OMIT_ECHO: Final = 2
"""A seat gets no state for its own move, unless that begins its next turn or ends the game."""


def why_not_seats(game: str, allowed: range, seats: int) -> str:
    """Empty if the game allows that many."""
    numbers = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
    return "" if seats in allowed else f"{game} is a game for {numbers}, not {seats}"
