"""What 400 connections that flood junk, `rules`, reports and resumes cost the players beside them."""

import asyncio
import itertools
import json
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from click import ClickException

from benchmarks.probes import start_probes, wait_for_probes
from benchmarks.rig import START_TIMEOUT_S, Rig, Server
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.connection import Connection

HOST = "127.0.0.1"
FLOODERS_OF_A_KIND = 100
QUIET_S, FLOOD_S = 5, 15
LEAGUES = 60, 200
"""Entrants. The first league's report fits in an answer, and the second's does not."""
JUNK = {"text": b"x\n", "json_lines": b"{\n", "battle": b"x\n", "chess": b"x\n"}
_WRITE_BYTES = 1 << 16
_READ_BYTES = 1 << 20

_Flooder = Callable[[], Awaitable[None]]


def run(rig: Rig) -> None:
    with tempfile.TemporaryDirectory() as folder, rig.hall({"data_dir": folder}) as hall:
        api = Api(HOST, hall.port_of("web"), token=Path(folder, "admin-token").read_text().strip())
        leagues = [_league(api, entrants) for entrants in LEAGUES]
        print(f"with no flood, {wait_for_probes(start_probes(hall, QUIET_S))}", flush=True)
        _measure(hall, _Flood(hall, leagues))
        if evictions := api.get("/api/status")["evictions"]:
            raise ClickException(f"{evictions} nodes were evicted")
        print("no node was evicted")


def _measure(hall: Server, flood: "_Flood") -> None:
    floods = asyncio.run(flood.prepare())
    bystanders = start_probes(hall, FLOOD_S)
    before, began = hall.cpu_s(by_process=True), time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        flooding = pool.submit(asyncio.run, _flood_beside(bystanders, floods))
        relay = wait_for_probes(bystanders)
        elapsed_s, spent_s = time.monotonic() - began, hall.cpu_s_since(before, by_process=True)
        flooding.result()
    print(f"with {len(floods)} flooders, {relay}")
    print("answers a second:", ", ".join(f"{n / elapsed_s:,.0f} to {kind}" for kind, n in flood.answers.items()))
    roles = "gateway", "matchmaker", "referee"
    print("share of a core:", ", ".join(f"{role} {spent_s[role] / elapsed_s:.0%}" for role in roles))


def _league(api: Api, entrants: int) -> int:
    """One that is over at once, since all its entrants are absent."""
    spec = {"game": "tictactoe", "roster": [f"e{entrants}-{n}" for n in range(entrants)], "absent_wait_s": 0}
    number = int(api.post("/api/tournaments", {"spec": spec})["id"])
    api.post(f"/api/tournaments/{number}/start", {})
    give_up_at = time.monotonic() + START_TIMEOUT_S
    while api.get("/api/tournaments")["tournaments"][0]["status"] != "finished":
        if time.monotonic() > give_up_at:
            raise ClickException(f"a league of {entrants} absent entrants did not finish")
        time.sleep(0.2)
    return number


def _line(command: str, **arguments: Any) -> bytes:
    return json.dumps({"do": command, **arguments}).encode() + b"\n"


_HELLO = _line("hello", version=1)


class _Flood:
    """Every flooder reads what it is sent, and connects again if it is dropped."""

    def __init__(self, hall: Server, leagues: list[int]) -> None:
        self._hall = hall
        self._leagues = leagues
        self.answers: Counter[str] = Counter()

    async def prepare(self) -> list[_Flooder]:
        tokens = [token for number in range(FLOODERS_OF_A_KIND // 2) for token in await self._seat_tokens(number)]
        floods: list[_Flooder] = []
        for token, protocol, league in zip(tokens, itertools.cycle(JUNK), itertools.cycle(self._leagues)):
            reports = itertools.repeat(_line("tournament", tournament=league))
            floods += [
                partial(self._pour, "junk", protocol, b"", JUNK[protocol]),
                partial(self._pour, "rules", "json_lines", _HELLO, _line("rules")),
                partial(self._converse, "reports", [_line("login")], reports),
                partial(self._converse, "resumes", [], [_line("resume", token=token)]),
            ]
        return floods

    async def _seat_tokens(self, number: int) -> list[str]:
        """Of a game whose players have gone, and whose seats are kept."""
        players = [await Connection.open(HOST, self._hall.port_of("json_lines")) for _ in range(2)]
        for side, player in enumerate(players):
            await player.request("login", name=f"seat{number}-{side}")
        await players[0].request("play", opponent=f"seat{number}-1", game="go")
        tokens = [(await player.event())["token"] for player in players]
        for player in players:
            player.drop()
        return tokens

    async def _pour(self, kind: str, protocol: str, opening: bytes, line: bytes) -> None:
        """Write as fast as the connection takes it."""
        reader, writer = await asyncio.open_connection(HOST, self._hall.port_of(protocol))
        # Or the kernel would take megabytes from each, and filling that would be most of the run.
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _WRITE_BYTES)

        async def write() -> None:
            writer.write(opening)
            with suppress(ConnectionError):
                while True:
                    writer.write(line * (_WRITE_BYTES // len(line)))
                    await writer.drain()
                    await asyncio.sleep(0)

        writing = asyncio.create_task(write())
        try:
            while data := await reader.read(_READ_BYTES):
                self.answers[kind] += data.count(b"\r\n\r\n" if protocol == "text" else b"\n")
        finally:
            writing.cancel()
            writer.transport.abort()

    async def _converse(self, kind: str, opening: list[bytes], requests: Iterable[bytes]) -> None:
        """Send each request as soon as the last is answered."""
        port = self._hall.port_of("json_lines")
        reader, writer = await asyncio.open_connection(HOST, port, limit=2 * _READ_BYTES)
        try:
            for number, request in enumerate(itertools.chain([_HELLO], opening, requests)):
                writer.write(request)
                while (await reader.readuntil()).startswith(b'{"event"'):
                    pass
                self.answers[kind] += number > len(opening)
        finally:
            writer.transport.abort()


async def _flood_beside(bystanders: "subprocess.Popen[bytes]", floods: list[_Flooder]) -> None:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(_again_and_again(flood)) for flood in floods]
        await asyncio.to_thread(bystanders.wait)
        for task in tasks:
            task.cancel()


async def _again_and_again(flood: _Flooder) -> None:
    while True:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            await flood()
