"""5,000 and 50,000 simultaneous Corral games at 5 s a move: cost, memory, latency, and the loss of a referee."""

import time
from random import Random

from benchmarks.faults import FaultInjector
from benchmarks.rig import FLOORS_BOARD, Rig, Server, ramp_s

SETTINGS = {"referees": 4, **FLOORS_BOARD}
THINK_MS = 5000
SECONDS = 300
"""The same at both sizes, since memory depends on how many games have ended."""
SETTLE_S = 3
KILL_AT_SHARE = 0.8
"""Where the relays that corral_load.c counts as early end."""


def run(rig: Rig) -> None:
    with rig.floor() as floor:
        measure(rig, "the floor", floor, 5000, 30, kill_referee=False)
    with rig.hall(SETTINGS) as hall:
        small_us, small_bytes = measure(rig, "the hall", hall, 5000, SECONDS)
    with rig.hall(SETTINGS) as hall:
        large_us, large_bytes = measure(rig, "the hall", hall, 50_000, SECONDS)
    print(f"50,000 against 5,000: {large_us / small_us:.2f} x the cost, {large_bytes / small_bytes:.2f} x the memory")


def measure(
    rig: Rig, name: str, server: Server, games: int, seconds: float, *, kill_referee: bool = True
) -> tuple[float, float]:
    """Returns the microseconds a move, and the bytes a game just before the kill."""
    time.sleep(SETTLE_S)
    memory = [server.memory_bytes()]

    def meanwhile() -> None:
        time.sleep(seconds * KILL_AT_SHARE)
        memory.append(server.memory_bytes())
        if kill_referee:
            FaultInjector(server, Random(0)).kill_referee()

    ramp = ramp_s(2 * games, THINK_MS)
    played = rig.load(server, bots=2 * games, seconds=seconds, think_ms=THINK_MS, warm_up_s=ramp, meanwhile=meanwhile)
    split, report, bytes_per_game = played.us_per_move(), played.report, (memory[1] - memory[0]) / games
    parts = ", ".join(f"{part} {us:.1f}" for part, us in sorted(split.items()))
    print(
        f"{name}: {report['peak_playing']:,} bots at once, {report['moves'] / seconds:,.0f} moves/s,"
        f" {report['losses']:,} games ended, no errors\n"
        f"  {sum(split.values()):.1f} µs a move ({parts})\n"
        f"  {bytes_per_game / 1000:.1f} KB a game above the idle {memory[0] / 1e6:.0f} MB\n"
        f"  relay p50 {report['relay_p50_ms']:.1f} ms, p99 {report['relay_p99_ms']:.1f} ms"
        f" ({report['early_relay_p99_ms']:.1f} ms before any kill);"
        f" longest pause {report['longest_pause_s']:.2f} s",
        flush=True,
    )
    return sum(split.values()), bytes_per_game
