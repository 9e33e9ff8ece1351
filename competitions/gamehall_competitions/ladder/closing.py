"""Which games are closing games, the only ones that final ratings rest on.

An entrant who may still choose a version can keep the luckiest, or have others lose on purpose. So a closing game is
one among standing versions whose set was chosen after all their owners' deadlines. Its result holds the latest of
those deadlines, and so it lapses by itself if one of its players is given a later one.
"""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np

from gamehall_competitions.ladder.games import Batch, Ints, Mask

_NEVER: Final = np.iinfo(np.int64).max


class Closing:
    def __init__(self, deadlines: Mapping[int, int], marks: Sequence[int]) -> None:
        """`deadlines` are those that have passed, by the index of the version that stands."""
        has_opponents = deadlines and len(deadlines) + len(marks) > 1
        self.deadlines = {**deadlines, **dict.fromkeys(marks, 1)} if has_opponents else {}
        """Of every version that plays closing games."""
        # The last entry is for all later versions, and the first for a filler.
        self._by_index = np.full(max(self.deadlines, default=0) + 2, _NEVER)
        self._by_index[[0, *self.deadlines]] = [1, *self.deadlines.values()]

    def includes(self, versions: Ints) -> Mask:
        included: Mask = self._by_index.take(versions, mode="clip") != _NEVER
        return included

    def deadline_of(self, table: Ints) -> int:
        return int(self._by_index[table].max()) if self.includes(table).all() else 0

    def select(self, batch: Batch) -> Batch:
        return batch.only(batch.deadlines >= self._by_index.take(batch.versions, mode="clip").max(axis=0))
