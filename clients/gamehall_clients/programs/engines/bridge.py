"""Makes a player of an engine program.

Its processes are made ready between games: one for each client that waits for a game. A fault forfeits the game, and
the process is replaced. Time is the referee's business, so a move has no deadline here.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from itertools import count
from time import monotonic
from types import MappingProxyType
from typing import Any, Self

from gamehall_clients.programs.bridge import Bridge, CannotPlay
from gamehall_clients.programs.engines import PROTOCOLS
from gamehall_clients.programs.engines.engine import Engine
from gamehall_clients.programs.engines.fault import BrokenLimit, EngineFault, TooLate
from gamehall_clients.programs.engines.pool import Pool
from gamehall_clients.programs.engines.time_left import MARGIN_S, NO_LIMITS, TimeLeft
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import QUICK_MOVE_S, Run, Usage
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.sdk.bots import Bot, Decide, Forfeit, PerGame, Table, Turn
from gamehall_clients.sdk.seat import GameOver
from gamehall_proto.match.terms import SearchLimits


class EngineBridge(Bridge):
    """Entering starts the engine, and raises `ClientError` for a wrong command or option. It then rests."""

    def __init__(
        self,
        program: Program,
        launcher: Launcher,
        log: Log,
        options: Mapping[str, str] = MappingProxyType({}),
        *,
        search: SearchLimits = NO_LIMITS,
        restart: bool = False,
        margin_s: float = MARGIN_S,
        subject: str = "",
        is_patient: bool = False,
        protocol: type[Engine] | None = None,
    ) -> None:
        """`restart` gives each game a new process. `subject` is what errors call the program.

        `protocol` is for a program of our own that speaks none of `PROTOCOLS`.
        """
        self.only = {}
        self.on_report = lambda table, report: None
        self.protocol = protocol or PROTOCOLS[program.protocol]
        subject = subject or f"the engine of {program.name}"
        self._pool = Pool(self.protocol, program, launcher, log, options, search, subject, is_patient)
        self._log = log
        self._restart = restart
        self._margin_s = margin_s
        self._waiting = 0
        """The clients of `bot` that have asked for an engine, and are not in their game yet."""

    @property
    def bot(self) -> Bot:
        """Many clients may share it."""
        return PerGame(self.sit, self._prepare)

    @property
    def runs(self) -> list[Run]:
        return [engine.process.run for engine in self._pool.running]

    async def __aenter__(self) -> Self:
        try:
            self.only = await self._pool.open()
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, EngineFault):
                hint = f" when it was addressed in {self.protocol.title}" if str(error).startswith("crashed") else ""
                raise CannotPlay(f"{self._pool.subject} {error}{hint}", is_late=isinstance(error, TooLate)) from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._waiting = 0
        await self._pool.close()

    async def get_ready(self, core: int | None = None) -> None:
        self._pool.wake(core)
        await self._pool.add_one_if_short_of(max(1, self._waiting))

    async def rest(self) -> None:
        self._waiting = 0
        await self._pool.rest()

    @asynccontextmanager
    async def sit(self, table: Table) -> AsyncIterator[Decide]:
        self._waiting = max(0, self._waiting - 1)
        try:
            engine = await self._pool.take()
        except EngineFault as error:
            self._report(table, error.usage, error)
            raise Forfeit(f"the engine {error}") from None
        except BaseException:
            self._report(table, Usage(), TooLate("was still starting when its game ended"))
            raise
        process = engine.process
        fault: EngineFault | None = None
        try:
            async with process.within_limits():
                yield self._decider(engine)
            return
        except EngineFault as error:
            process.fail(fault := error)
        except GameOver as over:
            if (over.result.result, over.result.reason) == ("loss", "timeout"):
                fault = TooLate("had not moved when its time ran out")
            raise
        finally:
            process.run.streams.drain()
            fault = process.check_limits() or fault or process.fault
            self._pool.give_back(engine, may_play_again=not self._restart)
            self._report(table, process.run.take_usage(), fault)
        raise Forfeit(f"the engine {fault}")

    async def _prepare(self) -> None:
        self._waiting += 1
        await self.get_ready()

    def _decider(self, engine: Engine) -> Decide:
        numbers = count(1)

        async def decide(turn: Turn) -> Any:
            engine.process.run.streams.drain()
            self._log.mark(f"game {turn.game}, turn {next(numbers)}")
            asked_at = monotonic()
            action = await engine.move(turn, TimeLeft(turn, engine.search, self._margin_s))
            if monotonic() - asked_at > QUICK_MOVE_S and (broken := engine.process.check_limits()):
                raise broken
            return action

        return decide

    def _report(self, table: Table, usage: Usage, fault: EngineFault | None) -> None:
        text, is_limit = str(fault or ""), isinstance(fault, BrokenLimit)
        report = usage.report(
            table.players[table.seat],
            broken_limit=text if is_limit else "",
            fault="" if is_limit else text,
            fault_kind=fault.kind if fault else "crash",
            log=self._log.take(),
        )
        self._log.mark(f"after game {table.game}")
        self.on_report(table, report)
