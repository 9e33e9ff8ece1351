"""The longest pause in any game when a referee fails."""

from random import Random
from statistics import median

from click import ClickException

from benchmarks.faults import FaultInjector, busy_hall, name_of
from benchmarks.rig import Rig

BOTS = 2000


def run(rig: Rig) -> None:
    for fault in (FaultInjector.kill_referee, FaultInjector.freeze_referee):
        before_ms, after_ms = [], []
        for round_number in range(rig.rounds):
            with busy_hall(rig, BOTS, Random(round_number)) as (injector, load):
                before_ms.append(load.count().longest_pause_ms)
                fault(injector)
                summary = load.resumed()
            if summary.errors:
                raise ClickException(f"the run was not clean: {summary}")
            after_ms.append(summary.longest_pause_ms)
        print(
            f"{name_of(fault)}: {median(after_ms) / 1000:.2f} s (worst round {max(after_ms) / 1000:.2f} s, "
            f"before the fault {median(before_ms) / 1000:.2f} s), no errors"
        )
