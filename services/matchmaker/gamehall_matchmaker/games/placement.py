"""Chooses the referee for a new game.

A batch costs more than the moves in it, so a gateway should talk to few referees. Picture the gateways side by side on
a line, each as wide as its share of the games, and the referees on the same line in equal widths. A gateway's
neighbours are the referees that it overlaps. While those have too many games, as when one gateway is filling up, it
keeps to one other referee for as long as that has room.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final

MIN_GAMES: Final = 2000
"""A smaller hall gains little, and spreads its games evenly."""
MAX_IMBALANCE: Final = 1.25
"""A neighbour with this many times the games of another referee is passed over."""


class RefereePlacement:
    def __init__(self) -> None:
        self.load: Counter[str] = Counter()
        """Games by referee."""
        self._neighbours: dict[str, Sequence[str]] = {}
        self._substitutes: dict[str, str] = {}
        """By gateway: the referee that last took a game in place of its neighbours."""

    def arrange(self, games_by_gateway: Mapping[str, int], referees: Sequence[str]) -> None:
        self._neighbours.clear()
        self._substitutes = {each: its for each, its in self._substitutes.items() if each in games_by_gateway}
        total, before = sum(games_by_gateway.values()), 0
        if total < MIN_GAMES:
            return
        for gateway, games in games_by_gateway.items():
            if games:
                first, before = before * len(referees) // total, before + games
                self._neighbours[gateway] = referees[first : math.ceil(before * len(referees) / total)]

    def choose(self, referees: Sequence[str], gateway: str = "") -> str:
        """One of these referees, for a game at this gateway."""
        load = self.load.__getitem__
        idlest = min(referees, key=load)
        if not (neighbours := self._neighbours.get(gateway)):
            return idlest
        for preferred in (min(neighbours, key=load), self._substitutes.get(gateway, "")):
            if preferred in referees and load(preferred) < MAX_IMBALANCE * load(idlest):
                return preferred
        self._substitutes[gateway] = idlest
        return idlest

    def count(self, referee: str, change: int) -> None:
        if games := self.load[referee] + change:
            self.load[referee] = games
        else:
            self.load.pop(referee)
