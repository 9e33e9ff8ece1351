"""How long work that keeps being undone has to wait."""

import math
from collections.abc import Collection, Iterator
from typing import Final

FIRST_WAIT_S: Final = 0.25
LONGEST_WAIT_S: Final = 60
SETBACKS_TO_TELL: Final = 3
VERSIONS_TO_SUSPECT_ALL: Final = 8


class Backoff:
    """Waits twice as long after each setback."""

    def __init__(self) -> None:
        self.until = -math.inf
        self._setbacks = 0
        self.why = ""
        """A sentence about the latest setback, if any."""

    @property
    def trouble(self) -> str:
        """A sentence, once the setbacks are too many to be chance."""
        return self.why if self._setbacks >= SETBACKS_TO_TELL else ""

    def note(self, now: float, why: str) -> None:
        """Setbacks during a wait count for nothing, since a runner that is lost sets all its games back at once."""
        if now >= self.until:
            self.until = now + min(FIRST_WAIT_S * 2 ** min(self._setbacks, 10), LONGEST_WAIT_S)
            self._setbacks += 1
            self.why = why


class LadderSetbacks:
    """A version whose games never count stays the ladder's first choice, so it has to wait while the others play.

    If the games of many versions fail, and none gets through, the whole ladder waits.
    """

    def __init__(self) -> None:
        self._by_version: dict[int, Backoff] = {}
        self._of_all = Backoff()
        self._failing: set[int] = set()
        """The versions that have had a setback since any game last counted."""

    def note(self, versions: Collection[int], now: float, why: str) -> None:
        for version in versions:
            self._by_version.setdefault(version, Backoff()).note(now, why)
        self._failing.update(versions)
        if len(self._failing) >= VERSIONS_TO_SUSPECT_ALL:
            self._of_all.note(now, why)

    def note_success(self, versions: Collection[int]) -> None:
        for version in versions:
            self._by_version.pop(version, None)
        self._of_all = Backoff()
        self._failing.clear()

    def holds_all(self, now: float) -> bool:
        return now < self._of_all.until

    def holds(self, version: int, now: float) -> bool:
        return version in self._by_version and now < self._by_version[version].until

    def troubles(self, now: float) -> Iterator[str]:
        """Without those that have not come again."""
        backoffs = (self._of_all, *self._by_version.values())
        return (each.trouble for each in backoffs if now < each.until + LONGEST_WAIT_S)
