"""The hall's memory over 20 minutes of games that keep ending and players that keep reconnecting."""

import time

from click import ClickException

from benchmarks.rig import Rig
from gamehall_clients.load import Plan
from gamehall_clients.load.background import background_load

MINUTES = 20
EVERY_MINUTES = 2
BOTS = 400
THINK_MS = 100


def run(rig: Rig) -> None:
    # Small boards give short games, and so the most churn for the least load.
    with rig.hall({"gateways": 2, "corral.size": "3-10", "record.max_guest_games": 20_000}) as hall:
        plan = Plan(port=hall.port, bots=BOTS, think_ms=THINK_MS, duration_s=120 * MINUTES)
        with background_load(plan) as load:
            for minute in range(EVERY_MINUTES, MINUTES + 1, EVERY_MINUTES):
                time.sleep(60 * EVERY_MINUTES)
                summary = load.count()
                print(
                    f"minute {minute:2}: {hall.memory_bytes(shared=True) / 1e6:.1f} MB, {summary.games:,} games",
                    flush=True,
                )
    if summary.errors:
        raise ClickException(f"the run was not clean: {summary}")
