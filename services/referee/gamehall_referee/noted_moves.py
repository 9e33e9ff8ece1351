"""A live game's move list, worked out from its journal a few entries at a time."""

from bisect import bisect_right
from collections import deque
from typing import Final

from pydantic_core import to_json

from gamehall_games.catalog import is_built_in
from gamehall_games.move_list import MoveList, NotedMove
from gamehall_games.rules import SetUp
from gamehall_proto.entries import Entries
from gamehall_proto.journal_pb2 import Opening

SLICE_ENTRIES: Final = 16
PLUG_IN_SLICE_ENTRIES: Final = 4
"""Each takes several calls to another process."""


class NotedMoves:
    def __init__(self, entries: Entries, set_up: SetUp) -> None:
        self.unread = deque(entries)
        """The entries after `position`. Append each that the journal gains."""
        self.position = 0
        """The length of the journal that `moves` stands for."""
        self.moves: list[bytes] = []
        """Each a JSON object."""
        self._positions: list[int] = []
        self._opening = Opening.FromString(entries.opening)
        self._set_up = set_up
        self._list: MoveList | None = None
        self.slice_entries = SLICE_ENTRIES if is_built_in(self._opening.kind) else PLUG_IN_SLICE_ENTRIES
        """How many entries may be noted in one turn."""

    def count_at(self, position: int) -> int:
        """How many of `moves` had been made when the journal had this length."""
        return bisect_right(self._positions, position)

    def advance(self, position: int, most_entries: int) -> None:
        for _ in range(min(position - self.position, most_entries, len(self.unread))):
            entry = self.unread.popleft()
            self.position += 1
            if self._list is None:
                self._list = MoveList(self._opening, self._set_up)
                self._keep(self._list.book)
            else:
                self._keep(self._list.add(entry))

    def _keep(self, moves: list[NotedMove]) -> None:
        self.moves += [to_json({**move.as_json(), "position": self.position}) for move in moves]
        self._positions += [self.position] * len(moves)
