"""Bots of `gamehall load` that measure how soon a hall relays a move while something else is going on."""

import subprocess
import sys
from typing import NamedTuple

from click import ClickException

from benchmarks.rig import Server
from gamehall_clients.load import Summary


class Relay(NamedTuple):
    moves: int
    p50_ms: float
    p99_ms: float

    def __str__(self) -> str:
        return f"{self.moves:,} moves are relayed in {self.p50_ms:.1f} ms at the median, {self.p99_ms:.1f} ms at p99"


def load_command(**options: object) -> list[str]:
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return [sys.executable, "-m", "gamehall", "load", "--json", *flags]


def start_probes(hall: Server, seconds: float) -> "subprocess.Popen[bytes]":
    """They play tic-tac-toe. The rest of the load must play another game, so that they meet only one another."""
    port = hall.port_of("json_lines")
    command = load_command(port=port, game="tictactoe", bots=20, think_ms=50, ramp_s=0, duration_s=seconds)
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def wait_for_probes(probes: "subprocess.Popen[bytes]") -> Relay:
    summary = Summary.model_validate_json(probes.communicate()[0])
    if summary.errors or not (relay := summary.relay_ms):
        raise ClickException(f"the run was not clean: {summary.errors}")
    return Relay(summary.moves, relay.p50, relay.p99)
