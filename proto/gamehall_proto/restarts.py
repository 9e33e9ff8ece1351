"""When to start a child process again, and when to give up on it.

It is on this floor because services and clients both have children. The owner starts and watches the process, since
each kind shows in its own way that it hangs.
"""

import math
import time
from collections.abc import Callable
from typing import Final

FIRST_DELAY_S: Final = 0.1
MAX_DELAY_S: Final = 10.0
STEADY_S: Final = 5.0


class Restarts:
    """A process that ran for `STEADY_S` is replaced at once. While runs are shorter, the delay doubles."""

    def __init__(
        self,
        *,
        max_delay_s: float = MAX_DELAY_S,
        max_false_starts: float = math.inf,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._max_delay_s = max_delay_s
        self._max_false_starts = max_false_starts
        self._clock = clock
        self._false_starts = 0
        self._delay_s = 0.0
        self._due_at = -math.inf

    @property
    def wait_s(self) -> float:
        """How much of the delay is left."""
        return max(0, self._due_at - self._clock())

    @property
    def is_hopeless(self) -> bool:
        return self._false_starts >= self._max_false_starts

    def ended(self, started_at: float, *, is_false_start: bool = False) -> float:
        """Note the end of a run, or a failure to start one. Returns the delay before the next.

        A false start is a run that, in its owner's judgement, never got as far as its work.
        """
        now = self._clock()
        is_steady = now - started_at >= STEADY_S
        self._delay_s = 0 if is_steady else min(max(2 * self._delay_s, FIRST_DELAY_S), self._max_delay_s)
        self._due_at = max(self._due_at, now + self._delay_s)  # Several processes may share one delay.
        self._false_starts += is_false_start
        return self._delay_s

    def reset(self) -> None:
        """The process has done its work, so it is in no crash loop, however short its runs."""
        self._false_starts, self._delay_s, self._due_at = 0, 0, -math.inf
