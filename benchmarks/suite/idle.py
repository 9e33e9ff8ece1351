"""How soon a hall is ready, what it costs when quiet, and how fast it relays a lone game."""

import time
from statistics import median

from benchmarks.rig import WITH_HOUSE, Rig

SETTLE_S = 3
SECONDS = 30


def run(rig: Rig) -> None:
    starts_s = []
    for _ in range(rig.rounds):
        began = time.perf_counter()
        with rig.hall(WITH_HOUSE):
            starts_s.append(time.perf_counter() - began)
    print(f"ready after {median(starts_s):.2f} s, at worst {max(starts_s):.2f} s")
    with rig.floor() as floor, rig.hall(WITH_HOUSE) as hall:
        for name, server in (("the floor", floor), ("the hall", hall)):
            report = rig.load(server, bots=2, seconds=2).report
            print(f"a lone game at {name}: {report['p50_ms'] / 2:.2f} ms to relay a move, at the median")
        time.sleep(SETTLE_S)
        before = hall.cpu_s()
        time.sleep(SECONDS)
        print(f"idle: {sum(hall.cpu_s_since(before).values()) / SECONDS:.2%} of a core")
