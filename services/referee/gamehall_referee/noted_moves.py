"""A live game's move list, worked out from its journal a few entries at a time."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Final, Protocol, TypeAlias

from pydantic_core import to_json

from gamehall_games.move_list import MoveList, NotedMove
from gamehall_proto.entries import Entries
from gamehall_proto.journal_pb2 import Opening

SLICE_ENTRIES: Final = 16


class Lister(Protocol):
    def take(self, end: int) -> list[list[NotedMove]]:
        """The moves of each of the next few entries before `end`, if any are ready. The opening's are the book's."""


StartLister: TypeAlias = Callable[[Sequence[bytes]], Lister]
"""It is given a journal that goes on growing."""


class ListerHere:
    """Lists the moves in this process."""

    def __init__(self, entries: Sequence[bytes]) -> None:
        self._entries = entries
        self._list = MoveList(Opening.FromString(entries[0]))
        self._taken = 0

    def take(self, end: int) -> list[list[NotedMove]]:
        indexes = range(self._taken, min(end, self._taken + SLICE_ENTRIES))
        self._taken += len(indexes)
        return [self._list.add(self._entries[index]) if index else self._list.book for index in indexes]


class NotedMoves:
    """It costs nothing until the first `advance`."""

    def __init__(self, journal: Entries, start_lister: StartLister) -> None:
        self.position = 0
        """The length of the journal that `moves` stands for."""
        self.moves: list[bytes] = []
        """Each a JSON object."""
        self._positions: list[int] = []
        self._journal, self._start_lister = journal, start_lister
        self._entries: list[bytes] = []
        self._lister: Lister | None = None

    def append(self, entry: bytes) -> None:
        """Call it for each entry that the journal gains."""
        if self._lister:
            self._entries.append(entry)

    def count_at(self, position: int) -> int:
        """How many of `moves` had been made when the journal had this length."""
        return bisect_right(self._positions, position)

    def advance(self, position: int) -> None:
        """Do a slice of the work towards this length of the journal."""
        if position <= self.position:
            return
        if self._lister is None:
            self._entries += self._journal
            self._lister = self._start_lister(self._entries)
        for moves in self._lister.take(min(position, len(self._entries))):
            self.position += 1
            self.moves += [to_json({**move.as_json(), "position": self.position}) for move in moves]
            self._positions += [self.position] * len(moves)
