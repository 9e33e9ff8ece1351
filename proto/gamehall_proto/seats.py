"""The limit on a game's seats, which both the games and the requests to start one keep to."""

from typing import Final

MAX_SEATS: Final = 6


def why_not_seats(game: str, allowed: range, seats: int) -> str:
    """Empty if the game allows that many."""
    numbers = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
    return "" if seats in allowed else f"{game} is a game for {numbers}, not {seats}"
