"""100,000 bots from one `gamehall load` command, in a hall with the default settings."""

import subprocess

from click import ClickException

from benchmarks.own_network import in_own_network
from benchmarks.probes import load_command
from benchmarks.rig import Rig
from gamehall_clients.load import Summary

BOTS = 100_000
THINK_MS = 8000
SECONDS = 60


def run(rig: Rig) -> None:
    in_own_network(fill, rig)


def fill(rig: Rig) -> None:
    for game, protocol in (("corral", "corral"), ("tictactoe", "json_lines")):
        with rig.hall({}) as hall:
            port = hall.port_of(protocol)
            command = load_command(game=game, port=port, bots=BOTS, think_ms=THINK_MS, duration_s=SECONDS)
            load = Summary.model_validate_json(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        if load.errors or not (relay := load.relay_ms):
            raise ClickException(f"the run was not clean: {load}")
        print(
            f"{game}: {load.peak_playing:,} bots at once in {load.processes} processes,"
            f" {load.moves_per_s:,.0f} moves/s, no errors; relay p50 {relay.p50:.0f} ms, p99 {relay.p99:.0f} ms",
            flush=True,
        )
