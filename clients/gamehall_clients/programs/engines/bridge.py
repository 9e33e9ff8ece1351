"""Makes a bot of an engine program.

Its processes are made ready between games, when no clock runs: one for each client that waits for a game. A fault
forfeits the game, and the process is replaced. Time is the referee's business, so a move has no deadline here.
"""

import asyncio
import logging
import shlex
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Final, Self

from gamehall_clients.programs.engines.engine import Engine
from gamehall_clients.programs.engines.fault import EngineFault
from gamehall_clients.programs.engines.time_left import MARGIN_S, TimeLeft
from gamehall_clients.sdk.bots import Bot, Decide, Forfeit, PerGame, Table, Turn
from gamehall_clients.sdk.dial import ClientError

START_S: Final = 30
STOP_S: Final = 2
"""For an engine that is still thinking when its game ends."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Bridge:
    """An async context manager. Entering starts the engine, and raises `ClientError` for a wrong command or option."""

    protocol: type[Engine]
    command: Sequence[str]
    options: Mapping[str, str]
    _: KW_ONLY
    restart: bool = False
    """Give each game a new process."""
    margin_s: float = MARGIN_S
    subject: str = ""
    """What errors call the program, if not by its command."""

    only: Mapping[str, Sequence[Any]] = field(default_factory=dict, init=False)
    """For `Client.only`, once the engine has started."""
    _running: set[Engine] = field(default_factory=set, init=False)
    _ready: list[Engine] = field(default_factory=list, init=False)
    _used: list[Engine] = field(default_factory=list, init=False)
    _waiting: int = field(default=0, init=False)
    """The clients that have asked for an engine, and are not in their game yet."""

    @property
    def bot(self) -> Bot:
        return PerGame(self._sit, self._prepare)

    async def __aenter__(self) -> Self:
        try:
            self._ready.append(await self._first_engine())
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, EngineFault):
                hint = f" when it was addressed in {self.protocol.title}" if str(error).startswith("crashed") else ""
                raise ClientError(f"{self._subject} {error}{hint}") from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._ready, self._used, self._waiting = [], [], 0
        await asyncio.gather(*map(self._end, list(self._running)))

    @property
    def _subject(self) -> str:
        return self.subject or f"the engine {shlex.join(self.command)}"

    async def _first_engine(self) -> Engine:
        engine = await self._started()
        try:
            async with self._deadline(engine, START_S):
                self.only = await engine.limits()
        except EngineFault as fault:  # It may yet play the games that it was written for.
            log.warning("%s, asked which games it can play, %s", self._subject, fault)
            engine = await self._started()
        return await self._with_new_game(engine)

    async def _prepare(self) -> None:
        self._waiting += 1
        if len(self._ready) < self._waiting:
            try:
                engine = await self._next_engine()
            except EngineFault as fault:  # It is tried again in its game, which it then forfeits with the reason.
                log.warning("%s %s", self._subject, fault)
            else:
                self._ready.append(engine)

    @asynccontextmanager
    async def _sit(self, table: Table) -> AsyncIterator[Decide]:
        async def decide(turn: Turn) -> Any:
            return await engine.move(turn, TimeLeft(turn, self.margin_s))

        self._waiting = max(0, self._waiting - 1)
        try:
            while self._ready and self._ready[-1].process.fault:
                await self._end(self._ready.pop())
            engine = self._ready.pop() if self._ready else await self._next_engine()
            try:
                yield decide
            except EngineFault as fault:
                engine.process.fail(fault)
                raise
            finally:
                self._used.append(engine)
        except EngineFault as fault:
            raise Forfeit(f"the engine {fault}") from None

    async def _next_engine(self) -> Engine:
        """One that has played, if it can go on, or else a new one."""
        while self._used:
            engine = self._used.pop()
            if engine.is_reusable and not self.restart and not engine.process.fault:
                try:
                    async with self._deadline(engine, STOP_S):
                        await engine.stop()
                    return await self._with_new_game(engine)
                except EngineFault as fault:
                    log.warning("%s %s, and is started again", self._subject, fault)
            await self._end(engine)
        return await self._with_new_game(await self._started())

    async def _started(self) -> Engine:
        engine = self.protocol()
        await engine.process.start(self.command)
        self._running.add(engine)
        async with self._deadline(engine, START_S):
            await engine.start(self.options)
        return engine

    async def _with_new_game(self, engine: Engine) -> Engine:
        async with self._deadline(engine, START_S):
            await engine.new_game()
        return engine

    @asynccontextmanager
    async def _deadline(self, engine: Engine, most_s: float) -> AsyncIterator[None]:
        """The engine is ended if the block does not finish."""
        try:
            async with asyncio.timeout(most_s):
                yield
        except BaseException as error:
            await self._end(engine)
            if isinstance(error, TimeoutError):
                raise EngineFault(f"did not answer in {engine.title} within {most_s} s") from None
            raise

    async def _end(self, engine: Engine) -> None:
        if engine in self._running:
            self._running.remove(engine)
            await engine.process.end()
