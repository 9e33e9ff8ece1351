"""5,000 and 50,000 simultaneous Corral games at 5 s a move: cost, memory, latency, and the loss of a referee."""

import time
from random import Random

from click import ClickException

from benchmarks.faults import Saboteur
from benchmarks.rig import Rig
from gamehall_clients.load import Plan
from gamehall_clients.load.background import background_load

SETTINGS = {"referees": 4, "corral.size": 30, "corral.knights": 4}
THINK_MS = 5000
ARRIVALS_PER_S = 2000
SETTLE_S = 4


def run(rig: Rig) -> None:
    small = _measure(rig, 5000, 120)
    large = _measure(rig, 50_000, 300)
    print(f"50,000 against 5,000: {large[0] / small[0]:.2f} x the cost a move, {large[1] / small[1]:.2f} x the memory")


def _measure(rig: Rig, games: int, seconds: float) -> tuple[float, float]:
    """Returns the microseconds a move, and the bytes a game. The referee is killed with a tenth of the time to go."""
    with rig.hall(SETTINGS) as hall:
        time.sleep(SETTLE_S)
        idle_bytes = hall.memory_bytes()
        # Arrivals are spread over at least one think time, or all the bots would move at the same moment.
        ramp_s = max(2 * THINK_MS / 1000, 2 * games / ARRIVALS_PER_S)
        plan = Plan(port=hall.port, bots=2 * games, think_ms=THINK_MS, ramp_s=ramp_s, duration_s=2 * seconds)
        with background_load(plan) as load:
            first, cpu_s = load.count(), hall.cpu_s()
            time.sleep(0.9 * seconds)
            calm, spent_s = load.count(), sum(hall.cpu_s_since(cpu_s).values())
            per_game = (hall.memory_bytes() - idle_bytes) / games
            Saboteur(hall, Random(0)).kill_referee()
            time.sleep(0.1 * seconds)
            last = load.resumed()
    if last.errors or not (calm.relay_ms and last.relay_ms):
        raise ClickException(f"the run was not clean: {last}")
    per_move_us = spent_s / (calm.moves - first.moves) * 1e6
    print(
        f"{games:,} games ({last.peak_playing:,} bots playing at once, {last.games:,} games ended), no errors\n"
        f"  {per_move_us:.0f} µs a move, {per_game / 1000:.1f} KB a game above the idle {idle_bytes / 1e6:.0f} MB\n"
        f"  relay p50 {calm.relay_ms.p50:.1f} ms, p99 {calm.relay_ms.p99:.1f} ms; "
        f"with the kill, p99 {last.relay_ms.p99:.1f} ms\n"
        f"  longest pause {calm.longest_pause_ms / 1000:.2f} s, and with the kill {last.longest_pause_ms / 1000:.2f} s"
    )
    return per_move_us, per_game
