"""Counts how many rated games each two players have had together in a day, outside tournaments.

The counts are kept in memory, and are read from the stored games when a day is first needed. Whether a game is rated
is stored with it, so neither a restore nor a repair counts again.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Final

import sqlalchemy as sa

from gamehall_matchmaker.record.rated import DAILY_LIMIT, DAY_S, day_of, pairs_in
from gamehall_matchmaker.record.schema import games, players

MAX_DAYS: Final = 8
"""Results that waited in the spool can be of earlier days."""


@dataclass(slots=True)
class _Day:
    games: Counter[str] = field(default_factory=Counter)
    """By pair."""
    newly_at_limit: list[str] = field(default_factory=list)

    def add(self, pairs: list[str]) -> None:
        for pair in pairs:
            self.games[pair] += 1
            if self.games[pair] == DAILY_LIMIT:
                self.newly_at_limit.append(pair)


class DailyPairs:
    """Discard it if a transaction that used it fails."""

    def __init__(self) -> None:
        self._days: dict[int, _Day] = {}

    def admit(self, connection: sa.Connection, kind: str, name_keys: list[str], ended_at: float, limit: int) -> bool:
        """Count a game, unless two of its players have reached the limit. 0 is no limit."""
        day, pairs = self.read(connection, day_of(ended_at)), pairs_in(kind, name_keys)
        if limit and any(day.games[pair] >= limit for pair in pairs):
            return False
        day.add(pairs)
        return True

    def has_read(self, number: int) -> bool:
        return number in self._days

    def read(self, connection: sa.Connection, number: int) -> _Day:
        if number not in self._days:
            self._days[number] = _stored_day(connection, number)
        return self._days[number]

    def forget_old_days(self) -> None:
        """Only between transactions, when every game that was counted is stored."""
        for number in list(self._days)[:-MAX_DAYS]:
            del self._days[number]

    def take_newly_at_limit(self, number: int) -> list[str]:
        day = self._days[number]
        pairs, day.newly_at_limit = day.newly_at_limit, []
        return pairs


def _stored_day(connection: sa.Connection, number: int) -> _Day:
    seats = (
        sa.select(games.c.position, games.c.kind, players.c.name_key)
        .join(players, players.c.position == games.c.position)
        .where(games.c.ended_at >= float(number * DAY_S), games.c.ended_at < float((number + 1) * DAY_S))
        .where(games.c.rated, games.c.tournament.is_(None))
        .order_by(games.c.ended_at, games.c.position)
    )
    day = _Day()
    with connection.execute(seats.execution_options(yield_per=10_000)) as rows:
        for (_, kind), of_game in groupby(rows, key=lambda row: (row.position, row.kind)):
            day.add(pairs_in(kind, [row.name_key for row in of_game]))
    return day
