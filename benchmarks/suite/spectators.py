"""How long a move takes to reach every spectator of a game, and what they cost the referee."""

import re
import statistics
import time
from pathlib import Path

from benchmarks.crowd import ask, logged_in, read_until, text_port
from benchmarks.rig import Rig, Server

SPECTATOR_COUNTS = (1, 5000)
GAMES = 5
CELLS = "12354687"
"""All but the last move of a draw."""


def run(rig: Rig) -> None:
    for size in SPECTATOR_COUNTS:
        with rig.hall({"referees": 1, "house.max_games": 0}) as hall:
            delays_s, referee_s = _watch(hall, size)
        print(
            f"{size} spectators: the last has a move after {statistics.median(delays_s) * 1e3:.0f} ms at the median,"
            f" {max(delays_s) * 1e3:.0f} ms at worst; the referee spends {referee_s / len(delays_s) * 1e3:.2f} ms"
        )


def _watch(hall: Server, size: int) -> tuple[list[float], float]:
    delays_s, referee_s = [], 0.0
    with logged_in(text_port(hall), ["ann", "bob", *(f"fan{number}" for number in range(size))]) as clients:
        players, spectators = clients[:2], clients[2:]
        for _ in range(GAMES):
            ask(players[1], "WHO")
            [game, *_] = re.findall(r"Game: (\d+)", ask(players[0], "PLAY bob", b"EVENT state").decode())
            read_until(players[1], b"EVENT state")
            for spectator in spectators:
                spectator.sendall(f"OBSERVE {game}\n".encode())
            for spectator in spectators:
                read_until(spectator, b"EVENT state")
            referee_s -= _referee_cpu_s(hall)
            for turn, cell in enumerate(CELLS):
                began = time.perf_counter()
                players[turn % 2].sendall(f"PLACE {cell}\n".encode())
                for client in clients:
                    read_until(client, b"EVENT state")
                delays_s.append(time.perf_counter() - began)
            referee_s += _referee_cpu_s(hall)
            players[0].sendall(b"RESIGN\n")
            for client in clients:
                read_until(client, b"EVENT end")
    return delays_s, referee_s


def _referee_cpu_s(hall: Server) -> float:
    """From the scheduler's count of nanoseconds: the usual 10 ms ticks are too coarse for a few moves."""
    [referee] = [process for process in hall.process.children(recursive=True) if "referee" in process.cmdline()]
    threads = Path(f"/proc/{referee.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9
