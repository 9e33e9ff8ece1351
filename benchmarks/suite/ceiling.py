"""What the one matchmaker can pair, and its recorder store, in a second of a core each."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rig import Rig
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.bus_pb2 import Result
from gamehall_proto.journal_pb2 import Ending, Opening, Seat
from gamehall_proto.record_pb2 import Writing

SECONDS = 10
SHORTEST_GAMES = {"corral.size": 3, "corral.knights": 1}
BATCHES, BATCH_GAMES = 10, 1000


def run(rig: Rig) -> None:
    with rig.hall(SHORTEST_GAMES) as hall:
        played = rig.load(hall, bots=2000, seconds=SECONDS, by_process=True)
    games = played.report["wins"]
    print(f"{games / SECONDS:,.0f} games a second, with the whole hall and its load on this machine")
    for part in ("matchmaker", "recorder"):
        print(f"  {part}: {played.cpu_s[part] / games * 1e6:.0f} µs a game, {games / played.cpu_s[part]:,.0f} a second")
    print(f"the recorder alone stores {_rated_games_per_s():,.0f} rated games a second")


def _rated_games_per_s() -> float:
    batches = [
        Writing(results=map(_rated_result, range(first, first + BATCH_GAMES)))
        for first in range(1, BATCHES * BATCH_GAMES, BATCH_GAMES)
    ]
    with TemporaryDirectory() as folder:
        database.migrate(engine := database.connect(database.url_of("", Path(folder)), writing=True))
        writer, began = Writer(engine, 0), time.perf_counter()
        for batch in batches:
            writer.write(batch, time.time())
        elapsed_s = time.perf_counter() - began
        engine.dispose()
    return BATCHES * BATCH_GAMES / elapsed_s


def _rated_result(game: int) -> bytes:
    seats = [Seat(name=f"first-{game % 500}"), Seat(name=f"second-{game % 499}")]
    opening = Opening(game=game, kind="corral", seats=seats, rated=True).SerializeToString()
    ending = Ending(winners=[game % 2], reason="last_knight").SerializeToString()
    return Result(game=game, ending=ending, entries=[opening, *[bytes(18)] * 20]).SerializeToString()
