"""Many people on one page: a real browser, and light copies that repeat all that it sends."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp
from click import ClickException
from playwright.async_api import Page, WebSocket

SPREAD_S = 2
"""The copies lag behind the browser by up to this, as people do not act in the same instant."""


class _Sent(NamedTuple):
    at: float
    url: str
    frame: str | None = None
    """For a WebSocket. Otherwise the request is a GET."""


class Audience:
    def __init__(self, page: Page, copies: int) -> None:
        self.answers = 0
        self.frames = 0
        self.slowest_answer_s = 0.0
        self.queues: list[asyncio.Queue[_Sent]] = [asyncio.Queue() for _ in range(copies)]
        page.on("request", lambda request: self._pass_on(request.url))
        page.on("websocket", self._follow)

    async def catch_up(self) -> None:
        for queue in self.queues:
            await queue.join()

    def _follow(self, socket: WebSocket) -> None:
        socket.on("framesent", lambda frame: self._pass_on(socket.url, str(frame)))

    def _pass_on(self, url: str, frame: str | None = None) -> None:
        for queue in self.queues:
            queue.put_nowait(_Sent(time.monotonic(), url, frame))

    async def copy(self, number: int) -> None:
        """One person, with an address and connections of their own."""
        queue, lag_s = self.queues[number], SPREAD_S * number / len(self.queues)
        address = f"127.1.{number // 250}.{number % 250 + 1}"
        connector = aiohttp.TCPConnector(local_addr=(address, 0))
        socket = None
        async with aiohttp.ClientSession(connector=connector) as http, asyncio.TaskGroup() as tasks:
            while True:
                sent = await queue.get()
                await asyncio.sleep(sent.at + lag_s - time.monotonic())
                if sent.frame is None:
                    await self._get(http, sent.url)
                else:
                    if not socket:
                        socket = await http.ws_connect(sent.url)
                        tasks.create_task(self._listen(socket))
                    await socket.send_str(sent.frame)
                queue.task_done()

    async def _get(self, http: aiohttp.ClientSession, url: str) -> None:
        began = time.monotonic()
        async with http.get(url, raise_for_status=True) as response:
            await response.read()
        self.answers += 1
        self.slowest_answer_s = max(self.slowest_answer_s, time.monotonic() - began)

    async def _listen(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for _ in socket:
            self.frames += 1
        raise ClickException(f"the hall closed a viewer's WebSocket, with code {socket.close_code}")


@asynccontextmanager
async def audience(page: Page, people: int) -> AsyncIterator[Audience]:
    """The browser is one of the people."""
    everyone = Audience(page, people - 1)
    async with asyncio.TaskGroup() as tasks:
        copies = [tasks.create_task(everyone.copy(number)) for number in range(people - 1)]
        yield everyone
        for copy in copies:
            copy.cancel()
