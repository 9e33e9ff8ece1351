"""Clients of a real hall's web port."""

import asyncio
from contextlib import asynccontextmanager
from functools import wraps

import aiohttp

from tests.support.halls import PATIENCE_S

PROXY = "https://hall.example.org"
TITLE = "Café </title><b> & Co"
WELCOME = "Hello, <i>all</i>.\n\nPlay well."


def run_async(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), PATIENCE_S))

    return run


@asynccontextmanager
async def visit(hall):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{hall.port('web')}") as http:
        yield http


async def fetch(http, path, method="GET", **options):
    """The status and the JSON."""
    async with http.request(method, path, **options) as response:
        return response.status, await response.json()


class Player:
    """Speaks the JSON protocol over a WebSocket."""

    def __init__(self, socket):
        self.socket = socket
        self._events = []

    @classmethod
    async def greet(cls, http, name=None):
        player = cls(await http.ws_connect("/ws"))
        assert (await player.do("hello", version=1))["ok"]
        assert name is None or (await player.do("login", name=name))["ok"]
        return player

    async def do(self, command, **arguments):
        await self.socket.send_json({"do": command, **arguments})
        return await self.response()

    async def response(self):
        while "event" in (message := await self.socket.receive_json()):
            self._events.append(message)
        return message

    async def next(self, event, **wanted):
        while True:
            message = self._events.pop(0) if self._events else await self.socket.receive_json()
            if message.get("event") == event and wanted.items() <= message.items():
                return message

    async def move(self):
        state = await self.next("state", your_turn=True)
        assert (await self.do("move", action=state["legal"][0], position=state["position"]))["ok"]
