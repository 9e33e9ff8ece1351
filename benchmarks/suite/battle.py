"""How many busy six-player battles one referee keeps on time, and what a Corral game beside them feels."""

import asyncio
import gc
import os
import time
from statistics import fmean, quantiles

import uvloop
from click import ClickException

from benchmarks.battlers import Battler
from benchmarks.rig import FLOORS_BOARD, Rig, Run, Server

STEPS = (25, 50, 75, 100)
PLAYERS = 6
WARM_UP_S = 25
"""Long enough for a new game's armies to meet."""
SECONDS = 15
THINK_MS = 20
PATIENCE_S = 30
TICK_S = 0.1
LATE_MS = 20
GOAL = 0.99


def run(rig: Rig) -> None:
    with rig.hall({"referees": 1, **FLOORS_BOARD}) as hall:
        print(f"no battle: {_corral_wait(rig.load(hall, bots=2, seconds=2, think_ms=THINK_MS))}", flush=True)
        most = uvloop.run(_step_up(rig, hall))
    print(f"the most games with {GOAL:.0%} of ticks under {LATE_MS} ms late: {most or f'fewer than {STEPS[0]}'}")


async def _step_up(rig: Rig, hall: Server) -> int:
    """Add games to those that are running until they fall behind, and return the most that did not."""
    games: list[list[Battler]] = []
    most = 0
    gc.disable()  # A collection here would pass for the hall's lateness.
    try:
        for count in STEPS:
            while len(games) < count:
                games.append([Battler(seed=PLAYERS * len(games) + slot) for slot in range(PLAYERS)])
                await _seat(hall, games[-1])
            await asyncio.sleep(WARM_UP_S)
            if await _measure(rig, hall, games) < GOAL:
                break
            most = count
    finally:
        gc.enable()
        for game in games:
            for player in game:
                player.leave()
    return most


async def _seat(hall: Server, players: list[Battler]) -> None:
    port = hall.port_of("battle")
    async with asyncio.timeout(PATIENCE_S):
        for player in players:
            await player.join(port)
        for player in players:
            await player.started.wait()


async def _measure(rig: Rig, hall: Server, games: list[list[Battler]]) -> float:
    """Print the figures, and return the share of ticks that were on time."""
    players = [player for game in games for player in game]
    for player in players:
        player.forget()
    began, clients_began = time.perf_counter(), time.process_time()
    corral = await asyncio.to_thread(rig.load, hall, bots=2, seconds=SECONDS, think_ms=THINK_MS, warm_up_s=0)
    elapsed_s, cpu_s = time.perf_counter() - began, {**corral.cpu_s, "clients": time.process_time() - clients_began}
    if not all(player.is_playing and player.arrivals for player in players):
        raise ClickException("a battle ended or stalled, or a player was dropped")

    lateness_ms = [late_ms for game in games for late_ms in _lateness_ms(game)]
    on_time = fmean(late_ms < LATE_MS for late_ms in lateness_ms)
    percentiles = quantiles(lateness_ms, n=100)
    cells = fmean(arrival.changed_cells for player in players for arrival in player.arrivals)
    player_s = len(players) * elapsed_s
    cores = ", ".join(f"{part} {cpu_s[part] / elapsed_s:.0%}" for part in ("referee", "gateway", "kernel", "clients"))
    print(
        f"{len(games)} games: {len(lateness_ms) / player_s:.2f} ticks a second, {on_time:.2%} under {LATE_MS} ms late"
        f" (p50 {percentiles[49]:.1f} ms, p99 {percentiles[98]:.1f} ms)\n"
        f"  {cells:.0f} cells change in a tick; each second a player reads"
        f" {sum(player.bytes_read for player in players) / player_s:,.0f} bytes"
        f" and clicks {sum(player.clicks for player in players) / player_s:.1f} times\n"
        f"  {_corral_wait(corral)}\n"
        f"  of a core: {cores}; load average {os.getloadavg()[0]:.1f}",
        flush=True,
    )
    return on_time


def _lateness_ms(game: list[Battler]) -> list[float]:
    """Each tick at each player, against the 100 ms schedule on which the game's promptest arrival is on time."""
    offsets_s = [arrival.at - arrival.tick * TICK_S for player in game for arrival in player.arrivals]
    promptest_s = min(offsets_s)
    return [1000 * (offset_s - promptest_s) for offset_s in offsets_s]


def _corral_wait(corral: Run) -> str:
    p50_ms, p99_ms = (corral.report[figure] - THINK_MS for figure in ("p50_ms", "p99_ms"))
    return f"relaying a Corral move and its reply takes {p50_ms:.1f} ms (p99 {p99_ms:.1f} ms)"
