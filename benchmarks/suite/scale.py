"""25,000 Corral games at 2 s a move, and 250,000 at 20 s: cost, memory, latency, and the loss of a referee."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from click import ClickException

from benchmarks.faults import FaultInjector
from benchmarks.own_network import in_own_network
from benchmarks.rig import FLOORS_BOARD, Rig, ramp_s

SMALL, SMALL_THINK_MS = 25_000, 2000
LARGE, LARGE_THINK_MS = (250_000, 200_000, 150_000, 100_000), 20_000
"""The first makes as many moves a second as the small hall. The others are for a machine that cannot keep up."""
MAX_P99_MS = 250
LARGE_HALL = {"referees": 8, "bus.beat_s": 2, "bus.silence_s": 10}
SPARE_S = 5
"""A bot that the hall charged with this much more than it took would lose on time."""
SECONDS = 300
SETTLE_S = 3
KILL_AT_SHARE = 0.8
"""Where the moves that corral_load.c counts as early end."""


@dataclass(frozen=True)
class Figures:
    us_per_move: float
    early_us_per_move: float
    bytes_per_game: float
    relay_p99_ms: float


def run(rig: Rig) -> None:
    in_own_network(compare_sizes, rig)


def compare_sizes(rig: Rig) -> None:
    """A small hall costs less with the default settings, so a large one is compared with both."""
    small = {}
    for name, settings in (("the default settings", {}), ("the large hall's settings", LARGE_HALL)):
        print(f"{SMALL:,} games with {name}:", flush=True)
        small[name] = measure(rig, settings, SMALL, SMALL_THINK_MS)
    for games in LARGE:
        try:
            large = measure(rig, LARGE_HALL, games, LARGE_THINK_MS)
        except ClickException as failure:
            print(f"{games:,} games: {failure.message}", flush=True)
            continue
        for name, each in small.items():
            print(
                f"  {large.us_per_move / each.us_per_move:.2f} x the cost of {SMALL:,} games with {name},"
                f" {large.early_us_per_move / each.early_us_per_move:.2f} x before the kill",
                flush=True,
            )
        if large.relay_p99_ms <= MAX_P99_MS:
            return
    raise ClickException(f"no large hall ran cleanly with a relay p99 of at most {MAX_P99_MS} ms")


def measure(rig: Rig, settings: Mapping[str, object], games: int, think_ms: int, seconds: float = SECONDS) -> Figures:
    settings = {**FLOORS_BOARD, **settings, "corral.move_timeout_s": think_ms / 1000 + SPARE_S}
    early_cpu_s: list[float] = []
    memory: list[int] = []

    def meanwhile() -> None:
        before = hall.cpu_s()
        time.sleep(seconds * KILL_AT_SHARE)
        early_cpu_s.append(sum(hall.cpu_s_since(before).values()))
        memory.append(hall.memory_bytes())
        FaultInjector(hall, Random(0)).kill_referee()

    with rig.hall(settings) as hall:
        time.sleep(SETTLE_S)
        memory.append(hall.memory_bytes())
        bots, ramp = 2 * games, ramp_s(2 * games, think_ms)
        played = rig.load(hall, bots=bots, seconds=seconds, think_ms=think_ms, warm_up_s=ramp, meanwhile=meanwhile)
    split, report = played.us_per_move(), played.report
    early_us = early_cpu_s[0] / report["early_moves"] * 1e6
    figures = Figures(sum(split.values()), early_us, (memory[1] - memory[0]) / games, report["relay_p99_ms"])
    parts = ", ".join(f"{part} {us:.1f}" for part, us in sorted(split.items()))
    print(
        f"{report['peak_playing']:,} bots at once, {report['moves'] / seconds:,.0f} moves/s,"
        f" {report['losses']:,} games ended, no errors\n"
        f"  {figures.us_per_move:.1f} µs a move ({parts}); {figures.early_us_per_move:.1f} µs before the kill\n"
        f"  {figures.bytes_per_game / 1000:.1f} KB a game above the idle {memory[0] / 1e6:.0f} MB\n"
        f"  relay p50 {report['relay_p50_ms']:.1f} ms, p99 {report['relay_p99_ms']:.1f} ms"
        f" ({report['early_relay_p99_ms']:.1f} ms before the kill);"
        f" longest pause {report['longest_pause_s']:.2f} s",
        flush=True,
    )
    return figures
