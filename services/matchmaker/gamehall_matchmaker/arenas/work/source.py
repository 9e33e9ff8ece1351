"""Decides whose work a runner's free slot gets."""

from collections import deque
from collections.abc import Callable
from typing import Final, TypeAlias

from gamehall_matchmaker.arenas.work.scheduler import Scheduler
from gamehall_matchmaker.runners.work import CanRun, Taker, Work

ADMISSIONS_IN_A_ROW: Final = 4

_Queue: TypeAlias = tuple[Scheduler, Callable[[CanRun], Work | None]]


class ArenaWork:
    """Builds and trials come first, but never so many in a row that nothing else moves.

    The arenas take turns, and so do each arena's retried builds, checks, challenges and ladder.
    """

    def __init__(self) -> None:
        self._admissions: deque[_Queue] = deque()
        self._others: deque[_Queue] = deque()
        self._slow_admissions: deque[_Queue] = deque()
        self._in_a_row = 0

    def add(self, scheduler: Scheduler) -> None:
        self._admissions.append((scheduler, scheduler.admissions.next_urgent_work))
        self._slow_admissions.append((scheduler, scheduler.admissions.queues.next_work))
        for queue in (scheduler.admissions.retries, scheduler.checks, scheduler.challenges, scheduler.ladder_games):
            self._others.append((scheduler, queue.next_work))

    def next_work(self, runner: Taker) -> Work | None:
        is_their_turn = self._in_a_row < ADMISSIONS_IN_A_ROW
        first_two = (self._admissions, self._others) if is_their_turn else (self._others, self._admissions)
        for queues in (*first_two, self._slow_admissions):
            if work := _in_turn(queues, runner.can_run):
                self._in_a_row = 0 if queues is self._others else self._in_a_row + 1
                return work
        return None


def _in_turn(queues: deque[_Queue], can_run: CanRun) -> Work | None:
    for _ in range(len(queues)):
        queues.rotate(-1)
        scheduler, next_work = queues[-1]
        if not scheduler.is_held and (work := next_work(can_run)):
            return work
    return None
