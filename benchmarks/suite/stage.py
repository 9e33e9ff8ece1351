"""What 200 people who watch a stage of 16 boards cost the players, while the games are live and once they are over."""

import asyncio
import itertools
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from playwright.async_api import async_playwright, expect

from benchmarks.audience import audience
from benchmarks.chromium import find_chromium
from benchmarks.probes import start_probes, wait_for_probes
from benchmarks.rig import Rig, Server
from gamehall_clients import Client, Turn
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.queries.admin_token import FILE_NAME

BOARDS = 16
PEOPLE = 200
SECONDS = 20
THINK_S = 1
HOST = "127.0.0.1"
NAMES = [f"entrant{number}" for number in range(2 * BOARDS)]


def run(rig: Rig) -> None:
    with tempfile.TemporaryDirectory() as folder, rig.hall({"data_dir": folder}) as hall:
        api = Api(HOST, hall.port_of("web"), token=Path(folder, FILE_NAME).read_text().strip())
        for _, people in itertools.product(range(rig.rounds), (1, PEOPLE)):
            _show_a_tournament(hall, api, people)


def _show_a_tournament(hall: Server, api: Api, people: int) -> None:
    spec = {"game": "chess", "format": "swiss", "rounds": 1, "roster": NAMES}
    number, hurry = api.post("/api/tournaments", {"spec": spec})["id"], Event()
    api.post(f"/api/tournaments/{number}/start")
    with ThreadPoolExecutor(1) as pool:
        entrants = pool.submit(asyncio.run, _play(hall, hurry))
        try:
            _measure(hall, number, people, "live")
        finally:
            hurry.set()
        entrants.result()
    _measure(hall, number, people, "finished")


async def _play(hall: Server, hurry: Event) -> None:
    async def choose(turn: Turn) -> Any:
        await asyncio.sleep(0 if hurry.is_set() else random.uniform(0, 2 * THINK_S))
        return random.choice(turn.legal or [])

    port = hall.port_of("json_lines")
    await asyncio.gather(*(Client(choose, "chess", port=port, name=name, wait=True).run(1) for name in NAMES))


def _measure(hall: Server, number: int, people: int, state: str) -> None:
    """The viewers have the lowest priority, since real ones use other machines' processors."""
    probing = ThreadPoolExecutor(1)
    probing.submit(time.sleep, 0).result()  # A thread takes its priority from the one that starts it.
    with probing, ThreadPoolExecutor(1, initializer=os.nice, initargs=(19,)) as viewing:
        figures = viewing.submit(asyncio.run, _watch(hall, number, people, probing)).result()
    print(f"{people} watching, {state}: {figures}", flush=True)


async def _watch(hall: Server, number: int, people: int, probing: ThreadPoolExecutor) -> str:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium())
        page = await browser.new_page(viewport={"width": 1920, "height": 1080})
        async with audience(page, people) as everyone:
            await page.goto(f"http://{HOST}:{hall.port_of('web')}/tournaments/{number}/stage?boards={BOARDS}")
            await expect(page.locator(".field-list")).to_be_visible(timeout=60_000)
            await everyone.catch_up()
            everyone.answers, everyone.slowest_answer_s = 0, 0
            probes = asyncio.wrap_future(probing.submit(lambda: wait_for_probes(start_probes(hall, SECONDS))))
            await asyncio.sleep(1)
            await page.keyboard.press("PageDown")
            relay = await probes
            await expect(page.locator(".small-board")).to_have_count(BOARDS)
            behind = max((queue.qsize() for queue in everyone.queues), default=0)
            figures = (
                f"{relay}; the copies read {everyone.frames:,} frames and {everyone.answers:,} answers, the slowest"
                f" after {everyone.slowest_answer_s:.1f} s, and end at most {behind} requests behind"
            )
    return figures
