"""Makes a bot of an engine: a fresh process for each game, a deadline on each answer, and a forfeit for any fault."""

import asyncio
import shlex
import time
from collections.abc import AsyncIterator, Awaitable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, TypeVar

from gamehall_clients.bots import Bot, Decide, Forfeit, Table, Turn, per_game
from gamehall_clients.dial import ClientError
from gamehall_clients.engines.engine import Engine, EngineFault
from gamehall_clients.engines.process import Process, running

START_S: Final = 30
QUIT_S: Final = 0.5
RESERVE_S: Final = 0.5
"""Kept back from the engine's clock, so that its move, or the reason for its forfeit, arrives before the flag falls."""
_MAX_RESERVE_SHARE: Final = 0.25

T = TypeVar("T")


@dataclass(frozen=True)
class Bridge:
    protocol: type[Engine]
    command: Sequence[str]
    options: Mapping[str, str]

    @property
    def bot(self) -> Bot:
        return per_game(self._sit)

    async def check(self, subject: str = "") -> None:
        """Start the engine once, so that a wrong command or option costs no game. Raises `ClientError`."""
        subject = subject or f"the engine {shlex.join(self.command)}"
        try:
            async with self._started():
                pass
        except EngineFault as fault:
            raise ClientError(f"{subject} {fault}") from None

    async def _sit(self, table: Table) -> AsyncIterator[Decide]:
        seated_at, start_up_s = time.monotonic(), 0.0

        async def decide(turn: Turn) -> Any:
            nonlocal start_up_s
            time_s = None if turn.time_ms is None else _usable_s(turn.time_ms / 1000 - start_up_s)
            start_up_s = 0
            return await _answer(engine.move(turn, time_s), process, time_s, "hung: it gave no move in its time")

        try:
            async with self._started() as (engine, process):
                start_up_s = time.monotonic() - seated_at  # The first turn may have been waiting that long.
                yield decide
        except EngineFault as fault:
            raise Forfeit(f"the engine {fault}") from None

    @asynccontextmanager
    async def _started(self) -> AsyncIterator[tuple[Engine, Process]]:
        engine = self.protocol()
        async with running(self.command, engine.pipes) as process:
            silence = f"did not answer in {engine.title} within {START_S} s"
            await _answer(engine.start(self.options), process, START_S, silence)
            try:
                yield engine, process
            except EngineFault:
                process.kill()
                raise
            finally:
                with suppress(EngineFault, TimeoutError):
                    await asyncio.wait_for(engine.quit(), QUIT_S)


def _usable_s(left_s: float) -> float:
    return max(0, left_s - min(RESERVE_S, left_s * _MAX_RESERVE_SHARE))


async def _answer(question: Awaitable[T], process: Process, time_s: float | None, silence: str) -> T:
    try:
        async with asyncio.timeout(time_s):
            return await question
    except TimeoutError:
        raise process.fault or EngineFault(silence) from None
    except EngineFault as fault:
        raise process.fault or fault from None
