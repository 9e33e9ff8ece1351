"""Plays the game of a job, and vouches for it if it was fair."""

from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.programs.sharing import cores_for
from gamehall_clients.runner.builds import Builds
from gamehall_clients.runner.capacity import Capacity, memory_for
from gamehall_clients.runner.fairness.monitor import Monitor, Watch
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.runner.launcher import JobLauncher
from gamehall_clients.runner.seats.bridged import BridgedSeat
from gamehall_clients.runner.seats.connected import ConnectedSeat
from gamehall_clients.runner.seats.playing import play_game, played_by
from gamehall_clients.runner.seats.seat import Seat
from gamehall_proto.arena.jobs import GameJob, Played


@dataclass
class Games:
    sandbox: Sandbox
    builds: Builds
    capacity: Capacity
    monitor: Monitor

    async def play(self, held: HeldJob, job: GameJob, port: JsonPort) -> Played:
        """Raises `ClientError` if nothing of it must count."""
        async with AsyncExitStack() as stack:
            programs = {
                number: await stack.enter_async_context(self.builds.program(job, seat.program))
                for number, seat in enumerate(job.seats)
                if seat.program
            }
            cores = await stack.enter_async_context(self.capacity.taking(len(programs), memory_for(job.limits)))
            with self.monitor.watching(cores, [seat.program for seat in job.seats if seat.program]) as watch:
                seats = self._seats(held, programs, watch)
                # Even at a table that house players have filled, so that a program has the same terms in all its games.
                shares_core = self.capacity.cores < len(job.seats) or len({seat.core for seat in seats}) < len(seats)
                await play_game(held, seats, port, shares_core=shares_core)
                for seat in seats:
                    if seat.report.fault or (seat.number in held.progress.forfeits and not seat.report.broken_limit):
                        self._check_shortages(job, seats, watch)
                    core = next(core for core in watch.cores if core is seat.core)
                    await watch.check_crowding(core, *seat.overdue)
        played = played_by(seats)
        if not played.absent:
            await held.until_over()
        return played

    def _check_shortages(self, job: GameJob, seats: Sequence[Seat], watch: Watch) -> None:
        """If the game's limits exceed the machine, a program can fill its memory without breaking them."""
        if watch.ran_out_of_memory and (part_mb := self.capacity.memory_mb // len(seats)) < memory_for(job.limits):
            allowed_bytes = (part_mb - job.limits.disk_mb) << 20
            # If none was seen to take too much, one may have done so between two measurements.
            large = [seat for seat in seats if seat.report.peak_memory_bytes > allowed_bytes] or seats
            why = f"the machine ran out of memory, of which it has only {part_mb} MB for each program"
            self.monitor.suspects.add(filter(None, (job.seats[seat.number].program for seat in large)), why)
        self.monitor.check_shortages(watch)

    def _seats(self, held: HeldJob, programs: Mapping[int, Program], watch: Watch) -> list[Seat]:
        limits, seats = Limits.of(held.job.limits), list[Seat]()
        places = cores_for(list(programs.values()), range(len(watch.cores)))
        for (number, program), place in zip(programs.items(), places, strict=True):
            core, kind = watch.cores[place], ConnectedSeat if program.is_client else BridgedSeat
            seats.append(kind(held, number, program, JobLauncher(self.sandbox, limits, core.number), core))
        return seats
