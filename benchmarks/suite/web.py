"""With 10,000 live games: how soon the front page shows them, and what a flood of HTTP reads costs the TCP players."""

import asyncio
import itertools
import os
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import aiohttp
from click import ClickException
from playwright.sync_api import sync_playwright

from benchmarks.chromium import find_chromium
from benchmarks.probes import load_command, start_probes, wait_for_probes
from benchmarks.rig import FLOORS_BOARD, Rig, Server
from gamehall_clients.sdk.api import Api

GAMES = 10_000
THINK_MS = 5000
RAMP_S = 20
SECONDS = 10
FLOODERS = 100
PATHS = ("/api/live", "/api/live?page={page}", "/api/players", "/api/status", "/api/tournaments", "/api/ratings")
SHOWN_AT = """() => document.querySelector('main a[href^="/games/"]') && performance.now()"""


def run(rig: Rig) -> None:
    chromium = find_chromium()
    with rig.hall(FLOORS_BOARD) as hall, _crowd(hall):
        loads_ms = _load_front_page(chromium, hall, rig.rounds)
        median_ms, worst_ms = statistics.median(loads_ms), max(loads_ms)
        print(f"the front page shows {_live(hall):,} games after {median_ms:.0f} ms, at worst {worst_ms:.0f} ms")
        for _, flooders in itertools.product(range(rig.rounds), (0, FLOODERS)):
            _measure_relay(hall, flooders)


def _live(hall: Server) -> int:
    return int(Api("127.0.0.1", hall.port_of("web")).get("/api/live")["total"])


@contextmanager
def _crowd(hall: Server) -> Iterator[None]:
    """Keeps the games going. A few spare ones make up for those that are between an end and a start."""
    command = load_command(port=hall.port, bots=2 * GAMES + 200, think_ms=THINK_MS, ramp_s=RAMP_S, duration_s=3600)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as crowd:
        try:
            give_up_at = time.monotonic() + 5 * RAMP_S
            while (live := _live(hall)) < GAMES:
                if crowd.poll() is not None or time.monotonic() > give_up_at:
                    raise ClickException(f"only {live:,} games are live")
                time.sleep(0.5)
            yield
        finally:
            crowd.send_signal(signal.SIGINT)


def _load_front_page(chromium: str, hall: Server, rounds: int) -> list[float]:
    """Each time with an empty cache, from the start of navigation until a live game's link is there."""
    loads_ms = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        for _ in range(rounds):
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(f"http://127.0.0.1:{hall.port_of('web')}/", wait_until="commit")
                loads_ms.append(page.wait_for_function(SHOWN_AT).json_value())
    return loads_ms


def _measure_relay(hall: Server, flooders: int) -> None:
    before, began = hall.cpu_s(), time.monotonic()
    with start_probes(hall, SECONDS) as probes, ThreadPoolExecutor(1) as pool:
        flood = pool.submit(asyncio.run, _flood(hall, flooders, probes))
        relay = wait_for_probes(probes)
    elapsed_s = time.monotonic() - began
    print(
        f"{flood.result() / elapsed_s:,.0f} reads a second: {relay};"
        f" the matchmaker takes {hall.cpu_s_since(before)['matchmaker'] / elapsed_s:.0%} of a core",
        flush=True,
    )


async def _flood(hall: Server, flooders: int, probes: "subprocess.Popen[bytes]") -> int:
    """Read as fast as the hall answers until the probes are done. Returns the number of answers."""
    pages = itertools.cycle(range(1, GAMES // 100 + 1))

    async def read_on(http: aiohttp.ClientSession, path: str) -> int:
        answered = 0
        while probes.returncode is None:
            async with http.get(path.format(page=next(pages)), raise_for_status=True) as response:
                await response.read()
            answered += 1
        return answered

    os.nice(19)  # On Linux, only this thread. A real flood is made by other machines' processors.
    async with aiohttp.ClientSession(f"http://127.0.0.1:{hall.port_of('web')}") as http:
        paths = itertools.islice(itertools.cycle(PATHS), flooders)
        return sum(await asyncio.gather(*(read_on(http, path) for path in paths)))
