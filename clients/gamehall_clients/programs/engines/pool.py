"""The processes of one engine program between games, when no clock runs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Final

from gamehall_clients.programs.engines.engine import Engine
from gamehall_clients.programs.engines.fault import EngineFault, TooLate
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_proto.match.terms import SearchLimits

START_S: Final = 30
STOP_S: Final = 2
"""For an engine that is still thinking when its game ends."""

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Pool:
    """An engine rests only while nothing is asked of it, so that it misses no deadline for lack of CPU time."""

    protocol: type[Engine]
    program: Program
    launcher: Launcher
    log: Log
    options: Mapping[str, str]
    search: SearchLimits
    subject: str
    is_patient: bool = False
    """No deadline applies, as for an engine under a debugger."""

    running: set[Engine] = field(default_factory=set, init=False)
    _ready: list[Engine] = field(default_factory=list, init=False)
    _used: list[Engine] = field(default_factory=list, init=False)
    _stopping: set[asyncio.Task[None]] = field(default_factory=set, init=False)
    _core: int | None = field(default=None, init=False)
    _is_resting: bool = field(default=True, init=False)
    _is_closing: bool = field(default=False, init=False)

    async def open(self) -> Mapping[str, Sequence[Any]]:
        """Start the first engine, and return its `limits`. Raises `EngineFault`."""
        engine, limits = await self._started(), None
        try:
            async with self._deadline(engine, START_S):
                limits = await engine.limits()
        except EngineFault as fault:  # It may yet play the games that it was written for.
            logger.warning("%s, asked which games it can play, %s", self.subject, fault)
            engine = await self._started()
        self._keep(await self._with_new_game(engine), self._ready)
        return limits or {}

    async def close(self) -> None:
        self.wake(self._core)
        self._is_closing = True
        await asyncio.gather(*map(self._end, list(self.running)), self._until_stopped())
        self._ready, self._used, self._is_resting, self._is_closing = [], [], True, False

    def wake(self, core: int | None) -> None:
        self._core, self._is_resting = core, False
        for engine in (*self._ready, *self._used):
            engine.process.run.use_core(core)

    async def rest(self) -> None:
        self._is_resting = True
        for engine in (*self._ready, *self._used):
            engine.process.run.rest()
        await self._until_stopped()

    async def add_one_if_short_of(self, count: int) -> None:
        await self._drop_failed()
        if len(self._ready) < count:
            try:
                self._keep(await self._next_engine(), self._ready)
            except EngineFault as fault:  # It is tried again in its game, which it then forfeits with the reason.
                logger.warning("%s %s", self.subject, fault)

    async def take(self) -> Engine:
        """One that is ready for a game. Raises `EngineFault`."""
        if self._is_resting:
            self.wake(self._core)
        await self._drop_failed()
        return self._ready.pop() if self._ready else await self._next_engine()

    def give_back(self, engine: Engine, *, may_play_again: bool) -> None:
        """Its game is over, and it is stopped or ended without anybody having to wait."""
        self._stopping.add(task := asyncio.create_task(self._stop(engine, may_play_again)))
        task.add_done_callback(self._stopping.remove)

    async def _stop(self, engine: Engine, may_play_again: bool) -> None:
        if not (may_play_again and engine.is_reusable) or engine.process.fault:
            await self._end(engine)
            return
        try:
            async with self._deadline(engine, STOP_S):
                await engine.stop()
        except EngineFault as fault:
            if not self._is_closing:
                logger.warning("%s %s, and is started again", self.subject, fault)
        else:
            self._keep(engine, self._used)

    async def _until_stopped(self) -> None:
        if self._stopping:
            await asyncio.wait(self._stopping)

    def _keep(self, engine: Engine, among: list[Engine]) -> None:
        among.append(engine)
        if self._is_resting:
            engine.process.run.rest()

    async def _drop_failed(self) -> None:
        while failed := next((engine for engine in self._ready if engine.process.fault), None):
            self._ready.remove(failed)
            await self._end(failed)

    async def _next_engine(self) -> Engine:
        """One that has played, if it can go on, or else a new one."""
        await self._until_stopped()
        while self._used:
            engine = self._used.pop()
            engine.process.run.use_core(self._core)
            try:
                return await self._with_new_game(engine)
            except EngineFault as fault:
                logger.warning("%s %s, and is started again", self.subject, fault)
        return await self._with_new_game(await self._started())

    async def _started(self) -> Engine:
        engine = self.protocol()
        engine.search = self.search
        self.log.mark("start-up")
        await engine.process.start(self.program, self.launcher, self.log, self._core)
        self.running.add(engine)
        async with self._deadline(engine, START_S):
            await engine.start(self.options)
        return engine

    async def _with_new_game(self, engine: Engine) -> Engine:
        async with self._deadline(engine, START_S):
            if engine.process.fault:
                raise engine.process.fault
            await engine.new_game()
        return engine

    @asynccontextmanager
    async def _deadline(self, engine: Engine, most_s: float) -> AsyncIterator[None]:
        """The engine is ended if the block does not finish."""
        try:
            try:
                async with asyncio.timeout(None if self.is_patient else most_s):
                    yield
            except TimeoutError:
                raise TooLate(f"did not answer in {engine.title} within {most_s} s") from None
        except BaseException as error:
            if isinstance(error, EngineFault):
                error.usage = engine.process.run.take_usage()
            await self._end(engine)
            raise

    async def _end(self, engine: Engine) -> None:
        if engine in self.running:
            self.running.remove(engine)
            await engine.process.end()
