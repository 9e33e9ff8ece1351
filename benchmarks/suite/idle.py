"""What a quiet hall costs, and how fast it relays a lone game."""

import time

from benchmarks.rig import Rig

SECONDS = 5


def run(rig: Rig) -> None:
    with rig.hall({}) as hall:
        report = rig.load(hall, bots=2, seconds=2).report
        before = hall.cpu_s()
        time.sleep(SECONDS)
        share = sum(hall.cpu_s_since(before).values()) / SECONDS
    print(f"a lone game: {report['p50_ms'] / 2:.2f} ms to relay a move, at the median")
    print(f"idle: {share:.1%} of a core")
