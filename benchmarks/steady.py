"""A hall under a steady load of JSON bots from `gamehall load`: the cost of a move and a game, and the latency."""

import time
from dataclasses import dataclass
from random import Random

from click import ClickException

from benchmarks.faults import FaultInjector
from benchmarks.rig import Server, ramp_s
from gamehall_clients.load import Plan
from gamehall_clients.load.background import background_load
from gamehall_clients.load.summary import Latency

SETTLE_S = 4
KILL_AT_SHARE = 0.9


@dataclass(frozen=True)
class Figures:
    us_per_move: dict[str, float]
    moves_per_s: float
    bytes_per_game: float
    relay_ms: Latency
    longest_pause_s: float
    """Unlike the others, this includes the kill."""
    peak_playing: int

    @property
    def total_us(self) -> float:
        return sum(self.us_per_move.values())

    def __str__(self) -> str:
        split = ", ".join(f"{part} {us:.1f}" for part, us in sorted(self.us_per_move.items()) if us >= 0.05)
        return (
            f"{self.peak_playing:,} bots at once, {self.moves_per_s:,.0f} moves/s, no errors\n"
            f"  {self.total_us:.1f} µs a move ({split}); {self.bytes_per_game / 1000:.1f} KB a game\n"
            f"  relay p50 {self.relay_ms.p50:.1f} ms, p99 {self.relay_ms.p99:.1f} ms;"
            f" longest pause {self.longest_pause_s:.2f} s"
        )


def measure(
    server: Server,
    game: str,
    games: int,
    *,
    think_ms: int,
    seconds: float,
    kill_referee: bool = False,
    ask_for_less: bool = False,
) -> Figures:
    """Any error spoils the run."""
    time.sleep(SETTLE_S)
    idle_bytes = server.memory_bytes()
    port = server.port_of("json_lines")
    ramp = ramp_s(2 * games, think_ms)
    plan = Plan(
        game=game,
        port=port,
        bots=2 * games,
        think_ms=think_ms,
        ramp_s=ramp,
        duration_s=seconds + 600,
        ask_for_less=ask_for_less,
    )
    with background_load(plan) as load:
        first, before = load.count(), server.cpu_s()
        time.sleep(seconds * KILL_AT_SHARE if kill_referee else seconds)
        last = calm = load.count()
        spent_s, grown_bytes = server.cpu_s_since(before), server.memory_bytes() - idle_bytes
        if kill_referee:
            FaultInjector(server, Random(0)).kill_referee()
            time.sleep(seconds * (1 - KILL_AT_SHARE))
            last = load.resumed()
    if last.errors or not calm.relay_ms:
        raise ClickException(f"the run was not clean: {last}")
    moves = calm.moves - first.moves
    return Figures(
        us_per_move={part: seconds / moves * 1e6 for part, seconds in spent_s.items()},
        moves_per_s=moves / (calm.elapsed_s - first.elapsed_s),
        bytes_per_game=grown_bytes / games,
        relay_ms=calm.relay_ms,
        longest_pause_s=last.longest_pause_ms / 1000,
        peak_playing=last.peak_playing,
    )
