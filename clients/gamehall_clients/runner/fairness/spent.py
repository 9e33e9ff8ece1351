"""Where the time went on the core that a program plays on."""

from dataclasses import dataclass
from operator import add, sub
from typing import Final, Protocol

REAL_SHARE: Final = 0.2
_LEAST_S: Final = 0.03
"""The kernel's counts are no more exact than this."""


@dataclass(frozen=True)
class Spent:
    """A stretch of a core's time, or the sum of several."""

    wall_s: float = 0
    busy_s: float = 0
    """With processes other than the runner's own. A program can make the runner busy, by printing much."""
    metered_s: float = 0
    """The programs' CPU time. This count has the processes that have ended, and the next is exact for the others."""
    ran_s: float = 0
    waited_s: float = 0
    lost_s: float = 0
    """The core was stolen, or the runner stood still."""

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(*map(add, vars(self).values(), vars(other).values()))

    def __sub__(self, other: "Spent") -> "Spent":
        return Spent(*map(sub, vars(self).values(), vars(other).values()))

    @property
    def own_s(self) -> float:
        return max(self.metered_s, self.ran_s)

    def taken_s(self, unseen_s: float = 0) -> float:
        """`unseen_s` is CPU time that may have been the programs' own."""
        return self.lost_s + max(0, min(self.busy_s - self.own_s - unseen_s, self.waited_s))

    def is_crowded(self, unseen_s: float = 0) -> bool:
        return self.taken_s(unseen_s) >= max(_LEAST_S, REAL_SHARE * self.wall_s)


class TimedCore(Protocol):
    @property
    def number(self) -> int | None:
        """`None` for a program that runs wherever the system puts it."""

    @property
    def spent(self) -> Spent:
        """Cheap, and perhaps a moment old. Only differences mean anything."""

    def look(self) -> Spent:
        """The same, up to now."""
