"""The log of what happened to which game. One failure touches thousands, so games that fared alike share a line."""

import logging
from collections import defaultdict
from typing import Final

GAMES_PER_LINE: Final = 200

log = logging.getLogger(__name__)


class EventLog:
    def __init__(self) -> None:
        self.unwritten: defaultdict[str, list[int]] = defaultdict(list)
        """Games, by what happened to them."""

    def note(self, game: int, event: str) -> None:
        self.unwritten[event].append(game)

    def write(self) -> None:
        for event, games in self.unwritten.items():
            for start in range(0, len(games), GAMES_PER_LINE):
                chunk = games[start : start + GAMES_PER_LINE]
                noun = "game" if len(chunk) == 1 else "games"
                log.info("%s: %s %s", event, noun, " ".join(map(str, chunk)), extra={"games": chunk})
        self.unwritten.clear()
