"""Compares the results that clients were told with the record."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Ending, Opening
from gamehall_proto.places import places_of

Verdict = tuple[frozenset[int], tuple[int, ...]] | None
"""The winners and the places. `None` for a void game."""


@dataclass(frozen=True)
class Comparison:
    told: int
    """The games whose end a client was told."""
    missing: list[int]
    contradicted: list[int]
    played_out: Counter[str]
    """By kind, the games on record that were neither void nor forfeited."""


def compare(endings_file: Path, database: Path) -> Comparison:
    """The file has the `end` events, one to a line. A void game need not be on record."""
    told: dict[int, set[Verdict]] = {}
    with endings_file.open() as lines:
        for event in map(json.loads, lines):
            verdict = None if event["void"] else (frozenset(event["winners"]), tuple(event["places"]))
            told.setdefault(event["game"], set()).add(verdict)
    stored: dict[int, Verdict] = {}
    played_out: Counter[str] = Counter()
    with closing(sqlite3.connect(database)) as connection:
        for game, kind, data in connection.execute("SELECT id, kind, result FROM games"):
            result = Result.FromString(data)
            ending = Ending.FromString(result.ending)
            played_out[kind] += not (ending.void or ending.HasField("forfeited"))
            if game in told:
                places = places_of(ending, len(Opening.FromString(result.entries[0]).seats))
                stored[game] = None if ending.void else (frozenset(ending.winners), tuple(places))
    return Comparison(
        told=len(told),
        missing=sorted(game for game, said in told.items() if game not in stored and said != {None}),
        contradicted=sorted(game for game, verdict in stored.items() if told[game] != {verdict}),
        played_out=played_out,
    )
