"""Makes a player of a `stdio` program, with a new process for each game.

Time is the referee's business, so an answer has no deadline here. A fault forfeits the game, and nothing more.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from gamehall_clients.programs.bridge import Bridge
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Run, Usage, until_limit_is_broken
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.stdio.game import Fault, Game
from gamehall_clients.programs.stdio.process import Process
from gamehall_clients.sdk.bots import Decide, Forfeit, Result, Table
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.seat import GameOver, MoveRefused
from gamehall_proto.arena.spec import ProgramLimits
from gamehall_proto.runs import Failure

START_UP_S: Final = ProgramLimits().start_up_s


class StdioBridge(Bridge):
    """It plays one game at a time."""

    def __init__(
        self, program: Program, launcher: Launcher, log: Log, *, start_up_s: float = START_UP_S, movetime_s: float = 0
    ) -> None:
        """The program is told of no more than `movetime_s` for a move, if that is given."""
        self.only = {}
        self.on_report = lambda table, report: None
        self._program = program
        self._launcher = launcher
        self._log = log
        self._start_up_s = start_up_s
        self._movetime_s = movetime_s
        self._core: int | None = None
        self._process: Process | None = None
        self._is_playing = False
        self._lock = asyncio.Lock()
        """The next process must not start while the last one still writes to the log."""

    @property
    def runs(self) -> list[Run]:
        return [self._process.run] if self._process else []

    async def __aexit__(self, *_: object) -> None:
        if self._process:
            await self._process.end()

    async def get_ready(self, core: int | None = None) -> None:
        async with self._lock:
            self._core = core
            if self._process:
                self._process.run.use_core(core)
            await (await self._started()).until_ready(self._start_up_s)

    async def rest(self) -> None:
        if self._process and not self._is_playing:
            self._process.run.kill()  # That also ends a `get_ready` that has the lock.
            async with self._lock:
                if self._process:
                    await self._process.end()
                    self._process = None
                    self._log.take()

    @asynccontextmanager
    async def sit(self, table: Table) -> AsyncIterator[Decide]:
        async with self._lock:
            try:
                process = await self._started()
            except asyncio.CancelledError:  # The game was over before there was a process.
                self.on_report(table, Usage().report(table.players[table.seat]))
                raise
            process.run.streams.drain()
            others = ", ".join(name for seat, name in enumerate(table.players) if seat != table.seat)
            self._log.note(f"game {table.game} against {others or 'nobody'}")
            game, fault, result = Game(process, self._log, self._movetime_s), "", None
            kind: Failure = "illegal_move"
            self._is_playing = True
            try:
                async with until_limit_is_broken(process.run):
                    yield game.decide
                return
            except GameOver as over:
                result = over.result
                raise
            except MoveRefused as refusal:
                fault = game.explain(refusal)
            except TimeoutError:  # It has broken a limit, which `Game.finish` names.
                pass
            except Fault as error:
                fault = str(error)
            except ClientError as error:  # It has fallen too far behind in a real-time game.
                fault, kind = f"was too slow: {error}", "timeout"
            finally:
                await _to_the_end(asyncio.create_task(self._finish(game, table, fault, kind, result)))
        raise Forfeit(f"the program {game.fault}")

    async def _started(self) -> Process:
        self._process = self._process or await Process.start(self._program, self._launcher, self._log, self._core)
        return self._process

    async def _finish(self, game: Game, table: Table, fault: str, kind: Failure, result: Result | None) -> None:
        try:
            report = await game.finish(table.players[table.seat], fault, kind, result)
        finally:
            self._process, self._is_playing = None, False
        self.on_report(table, report)


async def _to_the_end(task: asyncio.Task[None]) -> None:
    """The game may end while its forfeit is being explained, and still needs its report."""
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
