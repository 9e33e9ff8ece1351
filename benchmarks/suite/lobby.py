"""How long pairing takes in a crowded lobby, while `who` and `games` are asked without a pause."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection

from click import ClickException

from benchmarks.crowd import ask, logged_in, read_until, text_port
from benchmarks.rig import Rig

PLAYERS = 50_000
PLAYERS_PER_PROCESS = 10_000
ASKERS = 100
PAIRINGS = 50
LOGIN_TIMEOUT_S = 120


def run(rig: Rig) -> None:
    with rig.hall({"gateways": 4, "house.max_games": 0}) as hall, ExitStack() as stack:
        port = text_port(hall)
        for group in range(PLAYERS // PLAYERS_PER_PROCESS):
            stack.enter_context(_helper(_sit, port, group))
        print(f"{PLAYERS} logged in: {_pairing(port, 'quiet')}")
        with _helper(_hammer, port, 0) as pipe:
            summary = _pairing(port, "busy")
            pipe.send("stop")
            print(f"and {pipe.recv():.0f} lists a second: {summary}")


def _pairing(port: int, prefix: str) -> str:
    """Times the second player's automatic login, up to its game's start."""
    delays_s = []
    for number in range(PAIRINGS):
        with logged_in(port, [f"{prefix}{number}a AUTO"]) as [first]:
            began = time.perf_counter()
            with logged_in(port, [f"{prefix}{number}b AUTO"]):
                read_until(first, b"EVENT start")
                delays_s.append(time.perf_counter() - began)
                ask(first, "EXIT")
    return f"paired in {statistics.median(delays_s) * 1e3:.0f} ms at the median, {max(delays_s) * 1e3:.0f} ms at worst"


@contextmanager
def _helper(work: Callable[[int, int, Connection], None], port: int, group: int) -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=work, args=(port, group, theirs))
    process.start()
    theirs.close()
    try:
        if not ours.poll(LOGIN_TIMEOUT_S):
            raise ClickException("the crowd did not log in")
        ours.recv()
        yield ours
    finally:
        process.kill()
        process.join()


def _sit(port: int, group: int, pipe: Connection) -> None:
    with logged_in(port, [f"p{group}-{number}" for number in range(PLAYERS_PER_PROCESS)], f"127.0.0.{group + 2}"):
        pipe.send("ready")
        pipe.recv()


def _hammer(port: int, group: int, pipe: Connection) -> None:
    """Half ask for the last page of `who`, which costs most."""
    requests = [f"WHO {PLAYERS // 100}\n".encode(), b"GAMES\n"]
    with logged_in(port, [f"asker{group}-{number}" for number in range(ASKERS)]) as askers:
        pipe.send("ready")
        began, answers = time.perf_counter(), 0
        while not pipe.poll():
            for number, asker in enumerate(askers):
                asker.sendall(requests[number % 2])
            for asker in askers:
                read_until(asker, b"200 OK")
            answers += ASKERS
        pipe.send(answers / (time.perf_counter() - began))
