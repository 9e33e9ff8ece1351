"""The openings that a match has at hand. Whoever runs it has the book, and sends a little of it at a time."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Final

from gamehall_games.game import Json
from gamehall_matchmaker.games.catalog import Catalog, Terms
from gamehall_proto.errors import HallError
from gamehall_proto.queries.matches import MAX_OPENINGS_AT_ONCE
from gamehall_proto.tournament import Spec

MAX_OPENING_BYTES: Final = 16 << 10
"""Of all the game's options together."""
AHEAD: Final = 32
"""Beyond the pairs that could be under way. Each is checked as it comes, which holds up the matchmaker a little."""


class Openings:
    """They are consecutive, from that of the first pair that is not counted."""

    def __init__(self, catalog: Catalog, spec: Spec, first: int) -> None:
        self._catalog = catalog
        self._spec = spec
        self._first = first
        self._held: deque[Terms] = deque()

    @property
    def next(self) -> int:
        """The first that is lacking."""
        return self._first + len(self._held)

    def get(self, number: int) -> Terms | None:
        return self._held[number - self._first] if number < self.next else None

    def wanted(self, needed: int, end: int) -> int:
        """How many to ask for, if those before `needed` may soon be played and none from `end` will be."""
        if self.next >= needed + AHEAD // 2:
            return 0
        return max(0, min(needed + AHEAD, end, self.next + MAX_OPENINGS_AT_ONCE) - self.next)

    def add(self, first: int, openings: Sequence[Mapping[str, Json]], most: int) -> None:
        """Take those that come next, up to `most`. Raises `HallError` at one that the game refuses."""
        if (known := self.next - first) >= 0:
            for options in openings[known : known + most]:
                self._held.append(self._read(options))

    def forget_before(self, number: int) -> None:
        while self._first < number:
            self._first += 1
            self._held.popleft()

    def clear(self) -> None:
        self._held.clear()

    def _read(self, options: Mapping[str, Json]) -> Terms:
        try:
            terms = self._catalog.terms(self._spec.game, {**self._spec.options, **options})
        except HallError as error:
            raise HallError(error.code, f"opening {self.next + 1}: {error}") from None
        if len(terms.options.encode()) > MAX_OPENING_BYTES:
            raise HallError("too_large", f"opening {self.next + 1}: its options exceed {MAX_OPENING_BYTES} bytes")
        return terms
