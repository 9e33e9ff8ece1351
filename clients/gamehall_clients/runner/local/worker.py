"""Plays the games of one match, so many at once, with programs that are built already."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Final, NamedTuple

from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.program import STDIO, Program
from gamehall_clients.programs.sharing import cores_for
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.runner.local.hold_ups import HoldUps, Replays, TrustedCore
from gamehall_clients.runner.local.kept_bridges import KeptBridges
from gamehall_clients.runner.local.kept_seat import KeptSeat
from gamehall_clients.runner.local.notices import Notices
from gamehall_clients.runner.local.same_program import ProgramChanged, SameProgram
from gamehall_clients.runner.seats.connected import ConnectedSeat
from gamehall_clients.runner.seats.playing import play_game, played_by
from gamehall_clients.runner.seats.seat import Seat
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.arena.jobs import GameJob, Outcome

_NEWS_EVERY_S: Final = 0.25
_LOOK_FOR_WAITS_S: Final = 2


class ReadyProgram(NamedTuple):
    program: Program
    only: Mapping[str, Sequence[Any]]
    """What its bridge has found that it can play."""
    same: SameProgram


class _HeldUp(Unfair):
    """A clock ran while its program could not play."""


class LocalWorker:
    def __init__(
        self,
        programs: Mapping[int, ReadyProgram],
        bridges: KeptBridges,
        launcher: Launcher,
        concurrency: int,
        cores: Sequence[int],
        notices: Notices,
    ) -> None:
        """`programs` are by their places in the roster. Without `cores`, none is pinned or paused."""
        self._programs, self._bridges, self._launcher, self._notices = programs, bridges, launcher, notices
        self.cores = concurrency
        self._turns_to_play = asyncio.Semaphore(concurrency)
        """It serves the jobs in the order in which they came."""
        self._waiting, self._runs_short = 0, asyncio.Event()
        self._seats_see_the_end = bool(programs) and not any(each.program.is_client for each in programs.values())
        """Otherwise only the hall's answers tell that a game is over."""
        self._free_cores = [
            sorted({cores[(2 * game + seat) % len(cores)] for seat in range(2)}) if cores else []
            for game in reversed(range(concurrency))
        ]
        self._shares_core = len(cores) == 1
        self._hold_ups, self._replays = HoldUps(), Replays()
        self._without_clock: set[KeptSeat] = set()
        self._changes: asyncio.Queue[ProgramChanged] = asyncio.Queue()

    def slots(self, over: int) -> int:
        """The next games are at hand and logged in, and those that wait for the hall's disk hold none of them up."""
        return 3 * self.cores + 4 + min(over, 8 * self.cores)

    async def until_news_is_wanted(self) -> None:
        """Not while enough games are waiting for their turn. Each request costs as much as several moves."""
        await asyncio.sleep(0)  # The jobs that have just come join the queue.
        if self._waiting > self.cores and self._seats_see_the_end:
            self._runs_short.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_NEWS_EVERY_S):
                    await self._runs_short.wait()

    async def watch(self) -> None:
        """Raises `ProgramChanged`."""
        tasks = [asyncio.create_task(each) for each in (self._hold_ups.watch(), self._tell_of_waits())]
        try:
            raise await self._changes.get()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def do(self, held: HeldJob, port: JsonPort) -> Outcome:
        if not isinstance(job := held.job, GameJob):
            raise ClientError("this runner only plays games")
        async with AsyncExitStack() as stack:
            seats = [
                self._seat(held, job, number, port, stack) for number, seat in enumerate(job.seats) if seat.program
            ]
            async with self._turn_to_play() as cores:
                await self._play(held, job, seats, port, cores)
        for seat in seats:
            program, _, same = self._programs[_player_at(job, seat.number)]
            if program.is_client or program.protocol == STDIO:  # It had a process for this game alone.
                await same.check()
        for seat in seats:
            if seat.is_absent or not any(each.is_absent for each in seats):
                await self._notices.tell_forfeit(held, seat)
        return played_by(seats)

    def note_given_back(self, held: HeldJob, why: str, error: Exception) -> str:
        if isinstance(error, ProgramChanged):
            self._changes.put_nowait(error)
        # A seat is also cut off when the hall takes its job back, as at the end of a match. That is no news.
        elif isinstance(error, _HeldUp) or not isinstance(error, Unfair):
            self._notices.tell_replay(why)
        return why

    async def _tell_of_waits(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_FOR_WAITS_S)
            for seat in self._without_clock:
                self._notices.tell_wait(seat.report.name, seat.unanswered_s)

    def _seat(self, held: HeldJob, job: GameJob, number: int, port: JsonPort, stack: AsyncExitStack) -> Seat:
        player, core = _player_at(job, number), TrustedCore(None, self._hold_ups)
        program, only, same = self._programs[player]
        if program.is_client:
            return ConnectedSeat(held, number, program, self._launcher, core)
        seat = KeptSeat(held, number, program, self._launcher, core)
        seat.log_in(port, self._bridges, player, only, same, shares_core=self._shares_core)
        stack.push_async_callback(seat.log_out)
        search = job.seats[number].search
        if search and (search.depth or search.nodes) and not (search.time_control or search.movetime_s):
            self._without_clock.add(seat)
            stack.callback(self._without_clock.remove, seat)
        return seat

    @asynccontextmanager
    async def _turn_to_play(self) -> AsyncIterator[list[int]]:
        self._waiting += 1
        try:
            await self._turns_to_play.acquire()
        finally:
            self._waiting -= 1
            if self._waiting <= self.cores:
                self._runs_short.set()
        cores = self._free_cores.pop()
        try:
            yield cores
        finally:
            self._free_cores.append(cores)
            self._turns_to_play.release()

    async def _play(self, held: HeldJob, job: GameJob, seats: list[Seat], port: JsonPort, cores: list[int]) -> None:
        """Raises `Unfair` if the game is to be played again."""
        if cores:
            programs = [self._programs[_player_at(job, seat.number)].program for seat in seats]
            for seat, core in zip(seats, cores_for(programs, cores), strict=True):
                seat.core = TrustedCore(core, self._hold_ups)
        players = {seat: (job.seats[seat.number].name, seat.number) for seat in seats}
        stops, before = self._hold_ups.stops, self._replays.before(players.values())
        await play_game(held, seats, port, shares_core=self._shares_core)
        if not seats:
            await held.until_over()
        was_stopped = self._hold_ups.stops != stops
        held_up = [players[seat] for seat in seats if _was_held_up(seat, was_stopped)]
        if self._replays.allows(before, held_up, was_stopped=was_stopped):
            if was_stopped:
                raise _HeldUp("this command stood still while the game's clocks ran")
            raise _HeldUp(f"{held_up[0][0]} lost on time only because its turn or its answer was held up on the way")


def _player_at(job: GameJob, seat: int) -> int:
    program = job.seats[seat].program
    assert program
    return program.version - 1


def _was_held_up(seat: Seat, was_stopped: bool) -> bool:
    if isinstance(seat, KeptSeat) and (seat.answered_in_time or (was_stopped and seat.is_in_real_time)):
        return True
    return was_stopped and bool(seat.report.fault) and seat.report.fault_kind == "timeout"
