"""An entrant whose program talks on its standard streams. The connection to the hall is ours, and lasts."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Final, Self

from gamehall_clients.programs.bridge import Bridge
from gamehall_clients.programs.entrants.entrant import Entrant, Login
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sharing import Pauses
from gamehall_clients.sdk.bots import Decide, PerGame, Result, Table
from gamehall_clients.sdk.client import Client
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.json_stream import Refused
from gamehall_proto.calls import ScheduledGame
from gamehall_proto.restarts import Restarts
from gamehall_proto.runs import RunReport

_LOOK_EVERY_S: Final = 0.02
_LAST_NEWS_S: Final = 10
"""The hall may tell the runner of a game's end before it tells the seat."""
_FINAL_REFUSALS: Final = ("bad_token", "forbidden")


class BridgedEntrant(Entrant):
    def __init__(self, program: Program, log: Log, login: Login, patience_s: float, bridge: Bridge, game: str) -> None:
        super().__init__(program, log, login, patience_s)
        self._bridge = bridge
        self._pauses = Pauses(bridge)
        self._client = Client(
            PerGame(self._sit),
            game,
            host=login.host,
            port=login.port,
            name=program.name,
            token=login.token,
            wait=True,
            on_start=lambda table: self._on_news(table.game),
            on_state=self._pauses.follow,
            on_end=self._note_end,
        )
        self._playing: asyncio.Task[None] | None = None
        self._on_news: Callable[[int], None] = lambda game: None
        self._has_ended = asyncio.Event()
        self._report: RunReport | None = None
        bridge.on_report = self._note_report

    async def __aenter__(self) -> Self:
        await self._bridge.__aenter__()
        self._client.only = self._bridge.only
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._playing:
            self._playing.cancel()
            await asyncio.wait([self._playing])
        await self._bridge.__aexit__()

    async def check_in(self) -> None:
        self._playing = self._playing or asyncio.create_task(self._keep_playing())
        while not (self._client.online or self.problem):
            await asyncio.sleep(_LOOK_EVERY_S)

    async def get_ready(self, core: int, on_news: Callable[[int], None]) -> None:
        self._on_news, self._report = on_news, None
        self._pauses.end()
        self._has_ended.clear()
        await self._bridge.get_ready(core)
        await self.check_in()  # Our own connection's absence must cost it no game, so there is no deadline.

    def share_core(self) -> None:
        self._pauses.begin()

    async def stay_ready(self) -> None:
        """Its process has nothing to do but wait."""

    async def finish(self, game: ScheduledGame) -> RunReport | None:
        if self._client.playing or self.has_sat_in(game):
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_NEWS_S):
                    await self._has_ended.wait()
        report = self._report
        if report and game.forfeits.get(self.program.name) == "timeout":
            return report.out_of_time()
        return report

    async def rest(self) -> None:
        await self._bridge.rest()

    async def _keep_playing(self) -> None:
        restarts = Restarts()
        while True:
            started_at = time.monotonic()
            try:
                await self._client.run()
            except ClientError as error:
                if isinstance(error, Refused) and error.code in _FINAL_REFUSALS:
                    self.problem = f"cannot log in: {error}"
                    return
                self.log.note(str(error))
            await asyncio.sleep(restarts.ended(started_at))

    @asynccontextmanager
    async def _sit(self, table: Table) -> AsyncIterator[Decide]:
        async with self._bridge.sit(table) as decide:
            try:
                yield decide
            finally:
                self._pauses.end()  # The bridge is about to ask it to finish.

    def _note_report(self, _table: Table, report: RunReport) -> None:
        self._report = report

    def _note_end(self, result: Result) -> None:
        self.log.note(f"game {result.table.game} is over: {result.message}")
        self.log.take()  # That line is for the whole log, and not for the next game's report.
        self._has_ended.set()
        self._on_news(result.table.game)
