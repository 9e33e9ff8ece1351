"""An entrant whose program is a client of a TCP protocol, behind a relay that logs it in.

It keeps running from game to game. If it has ended or hung, it is started again when it next has a core.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from gamehall_clients.programs.entrants.entrant import EXIT_S, Entrant, Login
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Exit, Run, Usage
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program
from gamehall_clients.relay import Relay
from gamehall_proto.calls import ScheduledGame
from gamehall_proto.restarts import Restarts
from gamehall_proto.runs import OUT_OF_TIME, Failure, RunReport

MAX_FALSE_STARTS: Final = 3
_FIRST_LOOK_S: Final = 0.005
_LOOK_EVERY_S: Final = 0.1
_MAX_STEP_S: Final = 1
"""A longer time between two looks was the hall's delay or ours."""


class ConnectedEntrant(Entrant):
    def __init__(self, program: Program, log: Log, login: Login, patience_s: float, launcher: Launcher) -> None:
        super().__init__(program, log, login, patience_s)
        self._launcher = launcher
        self._relay = Relay(program.hall_protocol, login.host, login.port, program.name, login.token, warn=log.note)
        self._restarts = Restarts(max_false_starts=MAX_FALSE_STARTS)
        self._core: int | None = None
        self._run: Run | None = None
        self._ending: asyncio.Task[Exit]
        self._is_stopping = False
        self._started_at = self._looked_at = 0.0
        self._attempts_before_run = self._attempts_seen = self._logins_before_run = 0
        self._exits = 0
        """How often it has logged in and then ended, while one game waited for it."""
        self._unconnected_s = 0.0
        """Since it last reached its port. Only time with a core counts, and none in which it waits for the hall."""

    async def __aexit__(self, *_: object) -> None:
        await self._stop()
        await self._relay.close()

    async def check_in(self) -> None:
        await self._until_logged_in()

    async def get_ready(self, core: int, on_news: Callable[[int], None]) -> None:
        if self.broken_limit():  # That was before this game.
            await self._ending
            self._forget_run()
        self._core, self._exits, self.why_absent = core, 0, ""
        if self._run:
            self._run.use_core(core)
        await self._until_logged_in()

    def share_core(self) -> None:
        """The relay does not read its turns, so it is never paused in a game."""

    async def stay_ready(self) -> None:
        self._count_time()
        if self._has_run_tried and self._unconnected_s > self._patience_s / 2:
            await self._stop(f"has not been connected for {self._unconnected_s:.0f} s")
            self._unconnected_s = 0
        if self._run and self._ending.done():
            self._exits += self._relay.logins > self._logins_before_run
            exit_ = self._ending.result()
            if self._core is not None and (exit_.broken_limit or self._exits >= MAX_FALSE_STARTS):
                self.why_absent = str(exit_)
            self._forget_run()
        if not (self._run or self.problem or self.why_absent or self._restarts.wait_s):
            await self._start()

    async def finish(self, game: ScheduledGame) -> RunReport | None:
        name, run = self.program.name, self._run
        has_played, forfeit = self.has_sat_in(game), game.forfeits.get(name)
        if limit := self.broken_limit():
            await self._ending
        elif run and has_played and (forfeit == "disconnected" or not self._relay.is_connected):
            await asyncio.wait([self._ending], timeout=EXIT_S)
        usage = run.take_usage() if run else Usage()
        has_failed = run and self._ending.done() and not limit and forfeit == "disconnected"
        fault = str(self._ending.result()) if has_failed else ""
        if forfeit == "timeout":
            fault = OUT_OF_TIME
            await self._stop(f"{OUT_OF_TIME} in game {game.game}")
        elif name in game.absent and self._relay.is_connected and not self.why_absent:
            await self._stop("was connected, but never ready for its game")
        if not game.game:
            return None
        self._restarts.reset()  # One that plays is in no crash loop, however often it exits.
        if run:
            run.streams.drain()
        self.log.note(f"game {game.game} is over: {game.reason or 'it does not count'}")
        kind: Failure = "timeout" if forfeit == "timeout" else "crash"
        report = usage.report(name, broken_limit=limit, fault=fault, fault_kind=kind, log=self.log.take())
        return report if has_played else None

    def broken_limit(self) -> str:
        return self._run.check_limits() if self._run else ""

    async def rest(self) -> None:
        if self._run:
            self._run.rest()

    @property
    def _attempts(self) -> int:
        """The connections with which it did its part."""
        return self._relay.logins + self._relay.outages

    @property
    def _has_run_tried(self) -> bool:
        return bool(self._run) and self._attempts > self._attempts_before_run

    def _count_time(self) -> None:
        looked_at, self._looked_at = self._looked_at, time.monotonic()
        if self._relay.is_connected or self._attempts > self._attempts_seen:
            self._unconnected_s, self._attempts_seen = 0, self._attempts
        elif self._core is not None and not self._relay.pending_logins:
            self._unconnected_s += min(self._looked_at - looked_at, _MAX_STEP_S)

    async def _until_logged_in(self) -> None:
        """From then on, the hall's own waits decide. At check-in, the runner's wait is the only limit."""
        logins, began_at = self._relay.logins, time.monotonic()
        self._looked_at = began_at
        while True:
            await self.stay_ready()
            if self._unconnected_s > self._patience_s:
                self.why_absent = self.why_absent or f"has not connected in {self._patience_s:g} s"
            if self._relay.is_connected or self._relay.logins > logins or self.problem or self.why_absent:
                return
            await asyncio.sleep(min(_FIRST_LOOK_S + (time.monotonic() - began_at) / 10, _LOOK_EVERY_S))

    async def _start(self) -> None:
        await self._relay.drop_clients()
        self._started_at, self._is_stopping = time.monotonic(), False
        self._attempts_before_run, self._logins_before_run = self._attempts, self._relay.logins
        self._run = run = await self._launcher.start(self.program, self.log, core=self._core)
        self._ending = asyncio.create_task(self._note_end(run))
        if run.listener:
            with suppress(OSError):  # It has ended already.
                await self._relay.listen(sock=run.listener)

    async def _note_end(self, run: Run) -> Exit:
        exit_ = await run.ended()
        if not self._is_stopping:
            self.log.note(f"the program {exit_}")
        return exit_

    async def _stop(self, why: str = "is no longer needed") -> None:
        if self._run and not self._ending.done():
            self._is_stopping = True
            self.log.note(f"stopping the program, which {why}")
            await self._relay.close()  # Or it could be given a game while it ends, and lose that too.
            self._run.terminate()
            await asyncio.wait([self._ending])

    def _forget_run(self) -> None:
        self._run = None
        self._restarts.ended(self._started_at, is_false_start=not (self._attempts or self._relay.pending_logins))
        if self._restarts.is_hopeless:
            self.problem = str(self._ending.result())
