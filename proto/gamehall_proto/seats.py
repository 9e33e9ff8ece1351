"""The limit on a game's seats, which both the games and the requests to start one keep to."""

from typing import Final

MAX_SEATS: Final = 6
