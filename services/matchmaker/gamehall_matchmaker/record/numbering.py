"""Tells a game that is stored already from another game with the same number.

A new data folder counts from 1 until it has read the database, so games played meanwhile may repeat stored numbers.
Such a game is stored under its number plus a multiple of `STEP`, which no matchmaker gives out.
"""

import logging
from collections.abc import Iterable, Iterator
from typing import Final

import sqlalchemy as sa

from gamehall_matchmaker.record.schema import games
from gamehall_matchmaker.record.statements import among
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Opening

STEP: Final = 10**15
_LIMIT: Final = 2**53
"""JavaScript rounds numbers above this."""

log = logging.getLogger(__name__)


def new_results(connection: sa.Connection, encoded: Iterable[bytes]) -> list[Result]:
    """Those that are not stored yet, in order, each once and with a number of its own."""
    new: dict[int, Result] = {}
    results = [Result.FromString(data) for data in encoded]
    stored = dict(_stored(connection, [result.game for result in results]))
    for result in results:
        number = result.game
        while (holder := new.get(result.game) or stored.get(result.game)) and _opening(holder) != _opening(result):
            _renumber(result)
            stored.update(_stored(connection, [result.game]))
        if holder is None:
            new[result.game] = result
            if result.game != number:
                log.warning("another game on record has the number %d, so this one gets %d", number, result.game)
        elif holder.ending != result.ending:
            raise ValueError(f"game {result.game} is on record with another ending")
    return list(new.values())


def _stored(connection: sa.Connection, numbers: list[int]) -> Iterator[tuple[int, Result]]:
    for row in among(connection, sa.select(games.c.id, games.c.result), games.c.id, numbers):
        yield row.id, Result.FromString(row.result)


def _opening(result: Result) -> Opening:
    """No two games share one, since it names a gateway's process and that gateway's tickets."""
    return Opening.FromString(result.entries[0])


def _renumber(result: Result) -> None:
    if result.game + STEP >= _LIMIT:
        raise ValueError(f"too many games on record have had the number {result.game % STEP}")
    opening = _opening(result)
    opening.game = result.game = result.game + STEP
    result.entries[0] = opening.SerializeToString()
