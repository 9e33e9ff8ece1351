"""The seat of a program that talks on its standard streams. The connection is ours, so its loss is never its fault."""

import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from gamehall_clients.programs.bridge import Bridge, CannotPlay
from gamehall_clients.programs.bridges import bridge_for, needs_legal
from gamehall_clients.programs.launchers.run import Usage
from gamehall_clients.programs.sharing import Pauses
from gamehall_clients.runner.fairness.kernel import page_faults
from gamehall_clients.runner.fairness.priority import restore_priority
from gamehall_clients.runner.fairness.spent import Spent
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.seats.seat import Seat
from gamehall_clients.runner.seats.turns import Turns
from gamehall_clients.sdk.bots import Decide, PerGame, Result, Table
from gamehall_clients.sdk.client import Client
from gamehall_clients.sdk.json_stream import ConnectionLost, Message, Refused
from gamehall_clients.sdk.seat import GameOver
from gamehall_proto.runs import RunReport


class BridgedSeat(Seat):
    _was_held_up = _shares_core = False
    _late_start_up: Spent | None = None
    _start_up_page_faults = 0

    async def __aexit__(self, *_: object) -> None:
        await self._bridge.__aexit__()

    async def get_ready(self, port: JsonPort, *, shares_core: bool) -> None:
        began = self.core.spent
        try:
            await self._open()
        except CannotPlay as error:
            self.overdue = [self.core.look() - began] * error.is_late
            self._mark_absent(f"cannot play: {error}", Usage(), is_late=error.is_late)
            return
        await self._bridge.get_ready(self.core.number)
        if time.monotonic() - began.wall_s >= self._job.limits.start_up_s:
            self._late_start_up = self.core.look() - began
            self._start_up_page_faults = page_faults(self._processes())
        if shares_core:
            self._shares_core = True
            self._pauses.begin()

    async def play(self, port: JsonPort) -> None:
        try:
            await self._play_one_game(port)
        except (ConnectionLost, Refused) as error:
            if error.code != "bad_options":
                raise Unfair("a seat's connection to the hall failed", error) from None
            self._mark_absent(f"cannot play this game: {error}", Usage())
        if self._was_held_up:
            raise Unfair("a program lost on time, but its turn or its answer was held up on the way")

    async def _open(self) -> None:
        await self._bridge.__aenter__()

    async def _play_one_game(self, port: JsonPort) -> None:
        await self._client(port, PerGame(self._sit), self._bridge.only).run(games=1)

    def _client(self, port: JsonPort, bot: PerGame, only: Mapping[str, Sequence[Any]]) -> Client:
        return Client(
            bot,
            self._job.game,
            host=port.host,
            port=port.port,
            tls=port.tls,
            name=self._job.seats[self.number].name,
            token=self._job.seats[self.number].token,
            only=only,
            legal=needs_legal(self._program.protocol),
            echo=self._shares_core,  # The state that follows its move pauses it.
            wait=True,
            retry_s=0,
            on_state=self._follow,
            on_end=self._note_end,
        )

    @cached_property
    def _bridge(self) -> Bridge:
        seat, start_up_s = self._job.seats[self.number], self._job.limits.start_up_s
        bridge = bridge_for(
            self._program, self._launcher, self._log, start_up_s=start_up_s, options=seat.options, search=seat.search
        )
        bridge.on_report = self._note_report
        return bridge

    @cached_property
    def _pauses(self) -> Pauses:
        return Pauses(self._bridge)

    @cached_property
    def _turns(self) -> Turns:
        return Turns(self.core)

    def _follow(self, table: Table, state: Message) -> None:
        if self._shares_core:
            self._pauses.follow(table, state)
        self._turns.follow(state)

    @asynccontextmanager
    async def _sit(self, table: Table) -> AsyncIterator[Decide]:
        async with self._bridge.sit(table) as decide:
            try:
                yield partial(self._turns.ask, decide)
            except GameOver as over:
                if over.result.forfeit == "timeout":
                    await self._judge_time_out(is_game_over=over.result.places is not None)
                raise
            finally:
                self._pauses.end()  # The bridge is about to ask it to finish.
                await self._turns.stop()

    async def _judge_time_out(self, *, is_game_over: bool) -> None:
        # One that was still loading has touched more memory since. One that only spins is owed no start-up.
        was_loading = page_faults(self._processes()) != self._start_up_page_faults
        self.overdue = self._turns.overdue(self._late_start_up if was_loading else None)
        self._was_held_up = self._turns.had_time_left()
        if is_game_over or not self._shares_core:
            self._pauses.end()
            if any(spent.is_crowded() for spent in self.overdue):
                restore_priority(self._processes())
            if await self._turns.is_too_slow_anyway(self.overdue):
                self.overdue = []

    def _processes(self) -> list[Path]:
        return [process for run in self._bridge.runs for process in run.processes()]

    def _note_report(self, _table: Table, report: RunReport) -> None:
        self.report = report

    def _note_end(self, result: Result) -> None:
        if result.forfeit == "timeout":
            self.report = self.report.out_of_time()
