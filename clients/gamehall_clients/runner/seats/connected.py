"""The seat of a program that is a client of a TCP protocol, behind a relay that logs it in."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Final

from gamehall_clients.programs.entrants.entrant import EXIT_S, MIN_PATIENCE_S
from gamehall_clients.programs.launchers.run import Exit, Run
from gamehall_clients.relay import Relay
from gamehall_clients.runner.fairness.connections import Connections
from gamehall_clients.runner.fairness.spent import Spent
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.seats.seat import Seat
from gamehall_proto.endings import SILENT_FORFEITS

_MAX_CONNECTIONS: Final = 4
"""More could use up what the hall allows the runner's address."""
_CUT_OFF: Final = "a client's connection to the hall broke on the way"


class ConnectedSeat(Seat):
    _run: Run | None = None
    _relay: Relay | None = None
    _ending: asyncio.Task[Exit]
    _began: Spent
    _connections: Connections

    async def __aexit__(self, *_: object) -> None:
        if self._run:
            self._run.kill()
            await asyncio.wait([self._ending])
        if self._relay:
            await self._relay.close()

    async def get_ready(self, port: JsonPort, *, shares_core: bool) -> None:
        """It logs in by itself, which ends its start-up. The relay does not read its turns, so it is never paused."""
        seat, self._began = self._job.seats[self.number], self.core.spent
        self._relay = relay = Relay(
            self._program.hall_protocol,
            port.host,
            port.port,
            seat.name,
            seat.token,
            port.tls,
            warn=self._log.note,
            max_clients=_MAX_CONNECTIONS,
        )
        self._connections = Connections()
        relay.on_login = self._connections.add
        self._run = run = await self._launcher.start(self._program, self._log, core=self.core.number)
        self._ending = asyncio.create_task(run.ended())
        if run.listener:
            with suppress(OSError):  # It has ended already.
                await relay.listen(sock=run.listener)
        await self._until(asyncio.create_task(relay.has_logged_in.wait()), self._patience_s)
        if not relay.has_logged_in.is_set():
            await self._give_up(f"has not connected in {self._patience_s:g} s")

    async def play(self, port: JsonPort) -> None:
        assert self._relay and self._run
        held = self._held
        await self._until(asyncio.create_task(held.until_begun()), self._patience_s)
        if not held.progress.game:
            await held.until_fresh_answer()
            if not held.progress.game and self.number in held.progress.awaited:
                await self._give_up("was connected, but never ready for its game")
                return
            await held.until_begun()
        self._relay.stop_listening()
        began, outages = self.core.spent, held.outages
        await held.until_over()
        forfeit = held.progress.forfeits.get(self.number)
        if forfeit in SILENT_FORFEITS and held.outages > outages:
            raise Unfair("a client dropped out while the hall was not answering the runner")
        if forfeit == "timeout":
            spent = self.core.look() - began
            self.overdue = [replace(spent, wall_s=spent.wall_s / len(self._job.seats))]  # Its share of the turns.
        await self._finish(self._run, forfeit)
        if forfeit and await self._connections.explain(forfeit):
            raise Unfair(_CUT_OFF)

    @property
    def _patience_s(self) -> float:
        return max(self._job.limits.start_up_s, MIN_PATIENCE_S)

    async def _until(self, event: asyncio.Task[object], most_s: float) -> None:
        """Or until the program ends."""
        try:
            await asyncio.wait([event, self._ending], timeout=most_s, return_when=asyncio.FIRST_COMPLETED)
        finally:
            event.cancel()

    async def _give_up(self, why_late: str) -> None:
        assert self._relay and self._run
        if self._relay.outages or (not self._relay.logins and self._relay.pending_logins and not self._ending.done()):
            raise Unfair("the hall did not answer a client's login")
        has_ended, spent = self._ending.done(), self.core.look() - self._began
        if await self._connections.have_failed():
            raise Unfair(_CUT_OFF)
        self._run.streams.drain()
        if has_ended:
            ending = self._ending.result()
            fault = ending.broken_limit or f"{ending} before its game began"
            self._mark_absent(fault, self._run.take_usage(), is_limit=bool(ending.broken_limit))
        else:
            self.overdue = [spent]
            self._mark_absent(why_late, self._run.take_usage(), is_late=True)

    async def _finish(self, run: Run, forfeit: str | None) -> None:
        limit, fault = run.check_limits(), ""
        if forfeit == "disconnected" and not limit:
            await asyncio.wait([self._ending], timeout=EXIT_S)
            fault = str(self._ending.result()) if self._ending.done() else "lost its connection"
        run.streams.drain()
        self.report = run.take_usage().report(self._program.name, broken_limit=limit, fault=fault, log=self._log.take())
        if forfeit == "timeout":
            self.report = self.report.out_of_time()
