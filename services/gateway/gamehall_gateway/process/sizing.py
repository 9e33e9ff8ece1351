"""Decides how many workers a gateway needs, and which of them accept clients. It does no I/O and reads no clock.

A worker is added when all are crowded, and retired only when the rest would be far from that, so the two never
alternate under a steady load. No client can move to another worker, so those with the fewest are the ones to retire.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeVar

CROWDED_PERCENT: Final = 90
COMFORTABLE_PERCENT: Final = 70
"""Workers retire only if all the clients would fill the others no more than this."""


def crowded_from(capacity: int) -> int:
    return math.ceil(capacity * CROWDED_PERCENT / 100)


@dataclass(eq=False, kw_only=True)
class WorkerState:
    clients: int = 0
    serving: bool = True
    """It accepts clients. One that does not is retiring, and can be taken back until it is leaving."""
    leaving: bool = False


W = TypeVar("W", bound=WorkerState)


class Sizing:
    def __init__(self, *, min_workers: int, max_workers: int, capacity: int, retire_after_s: float) -> None:
        """`capacity` is the most clients that one worker holds."""
        self._min_workers = min_workers
        self._max_workers = max(min_workers, max_workers)
        self._capacity = capacity
        self._crowded = crowded_from(capacity)
        self._comfortable = capacity * COMFORTABLE_PERCENT // 100
        self._retire_after_s = retire_after_s
        self._shrink_at: dict[int, float] = {}
        """For each smaller number of workers that would do: when it will have done for long enough."""

    @property
    def review_at(self) -> float | None:
        """When `choose` will answer differently, even if no client comes or goes."""
        return min(self._shrink_at.values(), default=None)

    def choose(self, workers: Sequence[W], now: float) -> list[W]:
        """The workers that should serve from now on. Among equals, the earlier in `workers` is kept."""
        fullest_first = sorted((each for each in workers if not each.leaving), key=lambda each: -each.clients)
        serving = [each for each in fullest_first if each.serving]
        del serving[self._count_to_keep(len(serving), sum(each.clients for each in workers), now) :]
        for retiring in [each for each in fullest_first if each not in serving]:
            if self._are_too_few(serving):
                serving.append(retiring)
            elif 0 < retiring.clients <= self._comfortable and (empty := [w for w in serving if not w.clients]):
                # Its clients may stay for days, whereas the empty one can go at once.
                serving[serving.index(empty[-1])] = retiring
        return serving

    def needs_worker(self, workers: Sequence[WorkerState]) -> bool:
        """Whether to start one, once what `choose` said is done."""
        return len(workers) < self._max_workers and self._are_too_few([each for each in workers if each.serving])

    def is_full(self, workers: Sequence[WorkerState]) -> bool:
        return len(workers) == self._max_workers and all(each.clients >= self._capacity for each in workers)

    def _are_too_few(self, serving: Sequence[WorkerState]) -> bool:
        return len(serving) < self._min_workers or all(each.clients >= self._crowded for each in serving)

    def _count_to_keep(self, serving: int, clients: int, now: float) -> int:
        enough = max(self._min_workers, math.ceil(clients / self._comfortable))
        times = {count: self._shrink_at.get(count, now + self._retire_after_s) for count in range(enough, serving)}
        keep = min((count for count, at in times.items() if at <= now), default=serving)
        self._shrink_at = {count: at for count, at in times.items() if count < keep}
        return keep
