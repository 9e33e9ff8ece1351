"""The CPU time of each call to a ladder of 500 entrants, 10,000 versions and a million games."""

import gc
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import ParamSpec, TypeVar

from click import ClickException

from benchmarks.ladder_games import ENTRANTS, VERSIONS_EACH, made_up_results, version_id
from benchmarks.rig import Rig
from gamehall_bus.process.startup import GC_THRESHOLDS
from gamehall_competitions.ladder import Ladder
from gamehall_proto.arena.results import pack_result

LIMIT_MS = 20
DEADLINE = 1_800_000_000

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Meter:
    def __init__(self) -> None:
        self.calls_ms: dict[str, list[float]] = defaultdict(list)

    def call(
        self, method: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Result:
        began = time.thread_time()
        result = method(*args, **kwargs)
        self.calls_ms[method.__name__].append(1000 * (time.thread_time() - began))
        return result

    def finish_work(self, ladder: Ladder, what: str) -> None:
        before = len(self.calls_ms["work"])
        while not ladder.is_current:
            self.call(ladder.work)
        slices_ms = self.calls_ms["work"][before:]
        print(f"  {what}: {sum(slices_ms):.0f} ms in {len(slices_ms)} slices", flush=True)


def run(rig: Rig) -> None:
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    longest_ms = 0.0
    for seats in (2, 4, 6):
        print(f"{seats} seats")
        for name, calls_ms in _measure(seats).calls_ms.items():
            print(f"  {name}: median {statistics.median(calls_ms):.2f} ms, longest {max(calls_ms):.1f} ms")
            longest_ms = max(longest_ms, *calls_ms)
    if longest_ms > LIMIT_MS:
        raise ClickException(f"a call took more than {LIMIT_MS} ms")


def _measure(seats: int) -> Meter:
    ladder, meter, rng = Ladder(seats, 100, 20), Meter(), Random(0)
    standing = {entrant: version_id(entrant, VERSIONS_EACH) for entrant in range(ENTRANTS)}
    meter.call(ladder.set_field, standing, [])
    meter.call(ladder.add, made_up_results(seats).tobytes())
    meter.finish_work(ladder, "loading")

    standing[0] = version_id(0, VERSIONS_EACH + 1)
    meter.call(ladder.set_field, standing, [])
    while table := meter.call(ladder.next_set, rng):
        for _ in table:
            meter.call(ladder.add, pack_result(table, rng.sample(range(1, seats + 1), seats)))
            meter.call(ladder.release, table)
            meter.call(ladder.work)
    meter.finish_work(ladder, "the whole fit after a new version's games")
    meter.call(ladder.scores, standing[1])

    def all_ratings() -> object:
        return [(ladder.rating(version), ladder.is_provisional(version)) for version in standing.values()]

    meter.call(all_ratings)
    meter.call(ladder.set_closed, dict.fromkeys(standing, DEADLINE))
    meter.finish_work(ladder, "closing")
    tables = (rng.sample(list(standing.values()), seats) for _ in range(120 * ENTRANTS // seats))
    meter.call(ladder.add, b"".join(pack_result(table, range(1, seats + 1), DEADLINE) for table in tables))
    meter.finish_work(ladder, "the closing games")
    meter.call(all_ratings)
    meter.call(ladder.set_excluded, [standing[1]])
    meter.finish_work(ladder, "disqualifying a version")
    return meter
