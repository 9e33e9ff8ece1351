"""The jobs that runners hold, from when one is handed out until it is stored or undone.

A game counts when the referee has ended it and the runner has vouched for it, in either order. Whenever the hall or the
runner may be why a program failed, the work is undone instead, and so is done again.
"""

import logging
import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Final

from gamehall_bus.node import Node
from gamehall_matchmaker.cluster.durable_state import DurableState
from gamehall_matchmaker.games.availability import Availability
from gamehall_matchmaker.games.directory import Directory
from gamehall_matchmaker.queries.dispatcher import Asker
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_matchmaker.runners.reports import check_report
from gamehall_matchmaker.runners.runner import HeldJob, ProgramId, Runner
from gamehall_matchmaker.runners.seat_logins import SeatLogins
from gamehall_matchmaker.runners.work import BuildWork, CannotStart, ChecksWork, GameWork, Work
from gamehall_proto.arena.jobs import Built, Checked, GameJob, GivenBack, Job, Outcome, Played
from gamehall_proto.endings import SILENT_FORFEITS, forfeits_of, is_halls_fault
from gamehall_proto.errors import HallError
from gamehall_proto.escapes import escaped
from gamehall_proto.journal_pb2 import Ending
from gamehall_proto.runs import MAX_MESSAGE_CHARACTERS, RunReport

log = logging.getLogger(__name__)

JOB_KINDS: Final = ("build", "game", "checks")
TIME_ALLOWED_S: Final = {"build": 900, "game": 1800, "checks": 3600}
"""For a game, until it begins: its programs may have to be built first."""
REPORT_WITHIN_S: Final = 60
"""Of a game's end."""
_INTERRUPTED: Final = "the hall or its runner was interrupted"


class Jobs:
    def __init__(
        self,
        node: Node,
        durable_state: DurableState,
        write_queue: WriteQueue,
        directory: Directory,
        availability: Availability,
        seat_logins: SeatLogins,
    ) -> None:
        self._node = node
        self._durable_state = durable_state
        self._write_queue = write_queue
        self._directory = directory
        self._availability = availability
        self._seat_logins = seat_logins
        self.held: dict[int, HeldJob] = {}
        """By id."""
        self.done: Counter[str] = Counter()
        self.undone: Counter[str] = Counter()
        """Both by kind."""
        self._by_game: dict[int, HeldJob] = {}
        self._unsettled: dict[HeldJob, GameWork] = {}
        """Those that may get further in any turn: their games are yet to begin, or are over."""

    def give(self, runner: Runner, work: Work) -> None:
        job: Job = work.job.model_copy(update={"id": self._durable_state.next_number()})
        job, seats = self._seat_logins.open(job) if isinstance(job, GameJob) else (job, {})
        held = HeldJob(work, job, runner, self._node.now + TIME_ALLOWED_S[job.kind], seats)
        self.held[job.id] = runner.jobs[job.id] = held
        runner.revision += 1
        if isinstance(work, GameWork):
            self._unsettled[held] = work
            if work.sequel:
                runner.promised.append(work.sequel)

    def report(self, held: HeldJob, asker: Asker, outcome: Outcome) -> None:
        """The asker is answered when the job is stored or undone. Only the first report on a job is heeded."""
        is_first = not (held.played or held.is_done)
        if is_first:
            check_report(held, outcome)
        if held.reporter:
            held.reporter.refuse(HallError("unavailable", "a later report on this job waits in this one's place"))
        held.reporter, work = asker, held.work
        if not is_first:
            return
        if isinstance(outcome, Played):
            held.played, held.reported_at = outcome, self._node.now
        elif isinstance(outcome, GivenBack):
            self._given_back(held, outcome)
        elif isinstance(outcome, Built) and isinstance(work, BuildWork):
            self._count(held, partial(work.done, outcome))
        else:
            assert isinstance(outcome, Checked) and isinstance(work, ChecksWork)
            self._count(held, partial(work.done, outcome))

    def arena_of(self, game: int) -> int | None:
        """That of a live game."""
        return held.job.arena or None if (held := self._by_game.get(game)) else None

    def game_ended(self, game: int, ending: Ending) -> None:
        if (held := self._by_game.get(game)) and isinstance(held.work, GameWork):
            held.ending, held.due_at = ending, self._node.now + REPORT_WITHIN_S
            if ending.reason == "not_started":
                held.left_early = [index for index, seat in held.seats.items() if not seat.login]
            held.runner.revision += 1
            self._unsettled[held] = held.work

    def note_gateway_outage(self) -> None:
        for held in self.held.values():
            held.gateway_was_lost = True

    def advance(self) -> None:
        for held, work in list(self._unsettled.items()):
            if held not in self._unsettled:
                continue
            if held.ending is not None and not held.left_early:
                self._judge_game(held, work, held.ending)
            elif held.played:
                self._judge_absence(held, work, held.played)
            elif not held.game:
                self._start(held, work)

    def tick(self) -> None:
        now = self._node.now
        for held in [held for held in self.held.values() if held.due_at <= now]:
            if not held.game and _waits_its_turn(held):
                held.due_at = now + TIME_ALLOWED_S[held.job.kind]
                continue
            log.warning("taking back job %d: %s has had it for too long", held.job.id, held.runner)
            self.undo(held, "its runner took too long")
        for game, live_game in self._directory.of_jobs.items():
            if game not in self._by_game:
                self._directory.call_off(live_game, "its runner's job was taken back")

    def undo(self, held: HeldJob, why: str) -> None:
        """Anybody may read `why`. Nothing happens to a job that is done, or undone already."""
        if held.is_done or held.job.id not in self.held:
            return
        self.undone[held.job.kind] += 1
        self._end(held)
        self._forget(held)
        if live_game := self._directory.games.get(held.game):
            self._directory.call_off(live_game, "its runner's job was taken back")
        if isinstance(held.work, GameWork):
            held.work.undone(held.game, held.ending, why)
        else:
            held.work.undone(why)

    def _given_back(self, held: HeldJob, given_back: GivenBack) -> None:
        runner, now = held.runner, self._node.now
        log.info("%s gave back job %d: %s", runner, held.job.id, escaped(given_back.why))
        for version in given_back.cannot_run:
            runner.note_cannot_run(ProgramId(held.job.arena, held.job.match, version), given_back.why, now)
        if not given_back.cannot_run:
            runner.rest(now)
        self.undo(held, escaped(given_back.public_why) or "the runners' logs say why")

    def _start(self, held: HeldJob, work: GameWork) -> None:
        if self._directory.draining:
            self.undo(held, "the hall was being drained")
            return
        offers = {index: seat.offer for index, seat in held.seats.items() if seat.offer and seat.is_ready()}
        if len(offers) < len(held.seats):
            return
        try:
            game = work.start(offers)
        except CannotStart as refusal:
            self._cannot_start(held, work, refusal)
            return
        if game:
            held.game, held.due_at, self._by_game[game] = game, math.inf, held
            held.runner.revision += 1
            for seat in held.seats.values():
                seat.is_taken = True
            self._unsettled.pop(held, None)

    def _cannot_start(self, held: HeldJob, work: GameWork, refusal: CannotStart) -> None:
        if refusal.seat is None:
            self.undo(held, str(refusal))
            return
        faults = {refusal.seat: f"cannot play this game: {refusal}"[:MAX_MESSAGE_CHARACTERS]}
        runs = [
            RunReport(name=work.job.seats[seat].name, cpu_ms=0, peak_memory_bytes=0, fault=faults.get(seat, ""))
            for seat in held.programs
        ]
        self._count_unplayed(held, work, Played(runs=runs, absent=[refusal.seat]))

    def _judge_game(self, held: HeldJob, work: GameWork, ending: Ending) -> None:
        reasons = {each.reason for each in forfeits_of(ending)}
        if ending.void or is_halls_fault(ending) or (held.runner_was_silent and reasons & SILENT_FORFEITS):
            self.undo(held, _INTERRUPTED)
        elif played := held.played:
            self._count(held, lambda: work.done(held.game, ending, played))

    def _judge_absence(self, held: HeldJob, work: GameWork, played: Played) -> None:
        """A program cannot log in at a gateway that is dead, so every gateway must first show that it is not."""
        absent = played.absent or held.left_early
        if held.runner_was_silent or held.gateway_was_lost or not absent:
            self.undo(held, _INTERRUPTED)
        elif self._availability.has_heard_every_gateway_since(held.reported_at):
            self._count_unplayed(held, work, played.model_copy(update={"absent": absent}))

    def _count_unplayed(self, held: HeldJob, work: GameWork, played: Played) -> None:
        self._count(held, lambda: work.done(self._durable_state.next_number(), None, played))

    def _count(self, held: HeldJob, tell_source: Callable[[], None]) -> None:
        held.is_done, held.played = True, None
        self.done[held.job.kind] += 1
        self._end(held)
        tell_source()
        self._write_queue.then(lambda: self._forget(held))

    def _end(self, held: HeldJob) -> None:
        held.due_at = math.inf
        self._unsettled.pop(held, None)
        self._by_game.pop(held.game, None)
        self._seat_logins.close(held.seats.values())

    def _forget(self, held: HeldJob) -> None:
        runner = held.runner
        del self.held[held.job.id], runner.jobs[held.job.id]
        runner.revision += 1
        if held.is_done:
            runner.note_counted(held.job.id)
        if held.reporter:
            held.reporter.answer({"counted": held.is_done})


def _waits_its_turn(held: HeldJob) -> bool:
    """A runner takes jobs ahead, a match limits its games at once, and the games before may be of any length."""
    if held.job.match and (held.runner.match or all(seat.is_ready() for seat in held.seats.values())):
        return True
    return any(each.game and id_ < held.job.id for id_, each in held.runner.jobs.items())
