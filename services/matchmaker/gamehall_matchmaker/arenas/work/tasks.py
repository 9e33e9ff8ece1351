"""What an arena needs done. A task stays in its queue, and is handed out again and again, until it is finished."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

from gamehall_matchmaker.arenas.arena import Arena
from gamehall_matchmaker.arenas.work.setbacks import Backoff
from gamehall_matchmaker.runners.runners import Runners
from gamehall_matchmaker.runners.work import CanRun, Work
from gamehall_matchmaker.tournaments.hall import Hall


@dataclass(frozen=True, slots=True)
class Context:
    hall: Hall
    runners: Runners
    entropy: Random
    arena: Arena

    def new_seed(self) -> int:
        """Never 0, and JSON can hold it."""
        return self.entropy.randrange(1, 2**53)


class Task(ABC):
    def __init__(self, context: Context, entrants: Collection[int]) -> None:
        self.context = context
        self.entrants = entrants
        """The ids of those whose versions it runs."""
        self.backoff = Backoff()
        self.work: Work | None = None
        """What a runner holds of it."""
        self.is_finished = False

    @abstractmethod
    def is_wanted(self) -> bool: ...

    @abstractmethod
    def work_for(self, can_run: CanRun) -> Work | None:
        """`None` if that runner cannot do it now."""

    def give_up(self) -> None:  # noqa: B027
        """It is no longer wanted, and no runner holds it."""

    def finish(self) -> None:
        self.work, self.is_finished = None, True

    def set_back(self, why: str) -> None:
        self.work = None
        self.backoff.note(self.context.hall.node.now, why)

    def drop_unless_wanted(self) -> None:
        if self.is_finished or self.is_wanted():
            return
        if self.work:
            self.context.runners.take_back(self.work)
        self.give_up()
        self.finish()


SomeTask = TypeVar("SomeTask", bound=Task)


class TaskQueues(Generic[SomeTask]):
    """Queues of tasks that take turns, such as one for each entrant."""

    def __init__(self, *, one_at_a_time: bool) -> None:
        self._one_at_a_time = one_at_a_time
        self._queues: dict[Hashable, deque[SomeTask]] = {}
        """The next to be served is first."""

    def __iter__(self) -> Iterator[SomeTask]:
        return (task for queue in self._queues.values() for task in queue if not task.is_finished)

    def __bool__(self) -> bool:
        return any(self.heads())

    def heads(self) -> Iterator[SomeTask]:
        """The first task of each queue."""
        return filter(
            None, (next((task for task in queue if not task.is_finished), None) for queue in self._queues.values())
        )

    def add(self, key: Hashable, task: SomeTask) -> None:
        self._queues.setdefault(key, deque()).append(task)

    def next_work(self, can_run: CanRun) -> Work | None:
        for key, queue in list(self._queues.items()):
            task = self._next_in(queue)
            if not queue:
                del self._queues[key]
            if task is None:
                continue
            if task.context.hall.node.now >= task.backoff.until and (work := task.work_for(can_run)):
                task.work, self._queues[key] = work, self._queues.pop(key)
                return work
            if not self._one_at_a_time:
                queue.remove(task)
                queue.append(task)
        return None

    def _next_in(self, queue: deque[SomeTask]) -> SomeTask | None:
        for task in list(queue):
            if not task.work:
                task.drop_unless_wanted()
            if task.is_finished:
                queue.remove(task)
            elif not task.work:
                return task
            elif self._one_at_a_time:
                break
        return None
