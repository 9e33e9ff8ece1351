"""Listing games through the HTTP API, with a million of them and a million of an arena stored in SQLite."""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rig import Rig
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.record import database
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Opening, Seat

GAMES = 1_000_000
QUERIES = {
    "the latest": "",
    "a deep page": "cursor=1000",
    "one kind": "kind=go",
    "a rare player": "player=p7",
    "a tournament": "tournament=3",
    "a rare reason": "reason=timeout",
    "since a time": "since=1970-01-12T13:46:30",
    "every filter": "kind=chess&player=house&reason=checkmate&tournament=3&since=1970-01-01",
    "no match, common filters": "kind=go&reason=checkmate",
    "no match, a busy player": "player=house&reason=stalemate",
    "an arena": "arena=1",
    "no match in an arena": "arena=1&kind=go&reason=timeout",
    "a player in an arena": "arena=1&player=p7&reason=timeout",
}
# Half of the games are chess, and one name plays in a quarter of them all.
_FILL = (
    """WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :games)
    INSERT INTO games (position, id, kind, ended_at, reason, tournament, rated, kept, result)
    SELECT n, n, iif(n % 2, 'go', 'chess'), n, iif(n % 9999, iif(n % 2, 'score', 'checkmate'), 'timeout'),
        n / 2016 + 1, 1, 1, :result FROM numbers""",
    """INSERT INTO game_players (name_key, position, kind, reason, tournament)
    SELECT 'p' || (position % 5000), position, kind, reason, tournament FROM games UNION ALL
    SELECT iif(position % 4, 'q' || (position % 4999), 'house'), position, kind, reason, tournament FROM games
    ORDER BY 1, 2""",
    # As many again are an arena's, and are the latest.
    """INSERT INTO games (position, id, kind, ended_at, reason, arena, rated, kept, result)
    SELECT position + :games, id + :games, 'chess', ended_at + :games, reason, 1, 0, 1, :result FROM games""",
    """INSERT INTO arena_players (arena, name_key, position, kind, reason)
    SELECT arena, 'p' || (position % 100), position, kind, reason FROM games WHERE arena = 1 ORDER BY 2, 3""",
)


def run(rig: Rig) -> None:
    with TemporaryDirectory() as folder:
        _fill(Path(folder))
        with rig.hall({"data_dir": folder}) as hall:
            api = Api("127.0.0.1", hall.port_of("web"))
            print(f"the first query, which starts the reader: {_time_ms(api, ''):.0f} ms")
            for name, query in QUERIES.items():
                print(f"{name}: {statistics.median(_time_ms(api, query) for _ in range(rig.rounds)):.1f} ms")


def _fill(folder: Path) -> None:
    opening = Opening(seats=[Seat(name="Ann"), Seat(name="Bob")]).SerializeToString()
    result = Result(entries=[opening, *[bytes(18)] * 15]).SerializeToString()
    database.migrate(engine := database.connect(database.url_of("", folder), writing=True))
    with engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA cache_size = -200000")
        for statement in _FILL:
            connection.exec_driver_sql(statement, {"games": GAMES, "result": result})
    engine.dispose()


def _time_ms(api: Api, query: str) -> float:
    began = time.perf_counter()
    api.get(f"/api/games?{query}")
    return (time.perf_counter() - began) * 1000
