"""Plays the games that are due, a few at a time."""

import asyncio
import logging
import signal
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Final

from gamehall.local.tournament_run import seating
from gamehall.local.tournament_run.caller import Caller
from gamehall.local.tournament_run.plan import Plan
from gamehall.local.tournament_run.reports import Reports
from gamehall_clients.programs.entrants.entrant import Entrant
from gamehall_clients.programs.program import STDIO
from gamehall_clients.programs.sharing import cores_for, start_in_turn
from gamehall_proto.calls import Call, ScheduledGame
from gamehall_proto.escapes import fully_escaped

_MAX_WARNINGS: Final = 3
"""About one entrant."""

log = logging.getLogger(__name__)


class Games:
    def __init__(self, plan: Plan, caller: Caller, entrants: Mapping[str, Entrant], reports: Reports) -> None:
        self._plan = plan
        self._caller = caller
        self._entrants = entrants
        self._reports = reports
        self._failures: Counter[str] = Counter()

    async def play(self) -> None:
        """Until the tournament is over, and every game's reports are on record."""
        asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self._caller.note_unfairness)
        async with asyncio.TaskGroup() as tasks:
            background = tasks.create_task(self._caller.keep_asking()), tasks.create_task(self._reports.keep_storing())
            boards = seating.boards(self._plan.spec.seats, self._plan.concurrency)
            await asyncio.wait([tasks.create_task(self._play_one_by_one(cores)) for cores in boards])
            await self._reports.until_stored()
            for task in background:
                task.cancel()

    async def _play_one_by_one(self, cores: Sequence[int]) -> None:
        while game := await self._caller.next_game():
            with self._caller.taking(game):
                await self._play(game, cores)

    async def _play(self, due: ScheduledGame, cores: Sequence[int]) -> None:
        needed = (self._entrants.get(name) for name in due.players if name not in due.withdrawn)
        ours = [entrant for entrant in needed if entrant and not entrant.problem]
        await self._get_ready(due, ours, cores)
        call = Call(place=due.place, players=due.players, absent=_absentees(ours))
        call.starts_afresh = self._starts_afresh(due, ours)
        async for game in self._caller.call(call):
            if game.game:
                await asyncio.gather(*(entrant.rest() for entrant in ours if entrant.program.name in game.absent))
            elif not game.is_over:
                await asyncio.gather(*(entrant.stay_ready() for entrant in ours))
            call.absent = _absentees(ours)
            call.broken_limits = {each.program.name: limit for each in ours if (limit := each.broken_limit())}
        reports = list(filter(None, await asyncio.gather(*(entrant.finish(game) for entrant in ours))))
        await asyncio.gather(*(entrant.rest() for entrant in ours))
        for report in reports:
            if game.reason and report.failure:
                self._warn(f"In game {game.game}", report.name, report.failure)
        for entrant in ours:
            if entrant.why_absent and entrant.program.name in game.absent:
                self._warn(f"In round {game.place[0]}", entrant.program.name, entrant.why_absent)
        await self._reports.add(game.game, reports)

    async def _get_ready(self, due: ScheduledGame, ours: Sequence[Entrant], cores: Sequence[int]) -> None:
        # Even at a table that house players have filled, so that a program has the same terms in all its games.
        is_crowded = len(cores) < min(self._plan.spec.seats, len(self._plan.programs))

        async def start(entrant: Entrant, core: int) -> None:
            await entrant.get_ready(core, partial(self._caller.note_news, due.place))
            if is_crowded:
                entrant.share_core()

        await start_in_turn(list(zip(ours, cores_for([each.program for each in ours], cores), strict=True)), start)

    def _starts_afresh(self, due: ScheduledGame, ours: Sequence[Entrant]) -> bool:
        """A latecomer is not on our roster, so somebody else runs its program, which may remember anything."""
        latecomers = set(due.players).difference(self._plan.spec.roster, due.default_players, due.withdrawn)
        return self._plan.is_sandboxed and not latecomers and all(each.program.protocol == STDIO for each in ours)

    def _warn(self, when: str, name: str, failure: str) -> None:
        self._failures[name] += 1
        if (failures := self._failures[name]) <= _MAX_WARNINGS:
            more = " Its later failures are only in its log." if failures == _MAX_WARNINGS else ""
            log.warning("%s, the program of %s %s.%s", when, name, fully_escaped(failure), more)


def _absentees(entrants: Iterable[Entrant]) -> list[str]:
    return [entrant.program.name for entrant in entrants if entrant.why_absent]
