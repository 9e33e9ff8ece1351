"""What each two versions have scored against each other. The fit needs no more, so the games' order cannot matter.

Each version has a row, with an entry for every opponent that it has met. The rows are kept in blocks. A block is
small enough for one step, and is replaced rather than changed, so that a fit can go on while games are added.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from typing import Final, NamedTuple

import numpy as np

from gamehall_competitions.ladder.games import Batch, Ints
from gamehall_competitions.ladder.slices import Steps
from gamehall_proto.arena.results import UNPLACED
from gamehall_proto.seats import MAX_SEATS

WHOLE: Final = 840
"""The weight of a game of two. Every other weight, and half of it, is then a whole number, and sums are exact."""
_BLOCK_ROWS: Final = 32
_MAX_UNMERGED: Final = 20_000

# Comparisons are sorted as single numbers, which is several times faster than sorting records. From the highest bits
# down, one has the version, its opponent, the rated seats at the table, the half points scored, and how often.
_VERSION, _OPPONENT, _SEATS, _HALVES = 42, 21, 18, 16
_INDEX_MASK: Final = (1 << 21) - 1
_NOT_COMPARED: Final = 3
"""In place of the half points. It is still a meeting, so that a program that never starts cannot make games endless."""
_OTHERS_HALVES: Final = np.array([2, 1, 0, _NOT_COMPARED])


def weight_at(seats: int) -> float:
    """Of each comparison at a table of so many rated seats.

    A seat's comparisons all come from one place, and so are not independent. Among equals its score has the variance
    (seats² - 1) / 12, where independent games would have (seats - 1) / 4. The weight is the ratio of the two.
    """
    return 3 / (seats + 1)


_WEIGHTS: Final = np.array([round(WHOLE * weight_at(seats)) for seats in range(MAX_SEATS + 1)])


class Score(NamedTuple):
    wins: int
    draws: int
    losses: int


class Rows(NamedTuple):
    versions: Ints
    starts: Ints
    lengths: Ints
    opponents: Ints
    """Ascending within each row."""
    sums: Ints
    """For each entry: the wins, the draws, the losses, their weight, the weighted points, and the meetings."""

    @property
    def weights(self) -> Ints:
        return self.sums[3, :]

    @property
    def points(self) -> Ints:
        return self.sums[4, :]


_NONE: Final = np.zeros(0, np.int32)
_NO_ROWS: Final = Rows(_NONE, _NONE, _NONE, _NONE, np.zeros((6, 0), np.int32))


class Pairs:
    def __init__(self) -> None:
        self.blocks: dict[int, Rows] = {}
        self._unmerged: defaultdict[int, list[Ints]] = defaultdict(list)
        self._unmerged_sizes: Counter[int] = Counter()

    @property
    def has_unmerged(self) -> bool:
        return bool(self._unmerged)

    def add(self, batch: Batch) -> Steps[None]:
        """The games show only after `merge`."""
        codes = _comparisons(batch)
        blocks = (codes >> _VERSION) // _BLOCK_ROWS
        starts = _starts_of_runs(blocks)
        for block, part in zip(blocks[starts].tolist(), np.split(codes, starts)[1:], strict=True):
            self._unmerged[block].append(part.copy())
            self._unmerged_sizes[block] += len(part)
        yield 150 + 0.03 * batch.versions.size * len(batch.versions) + 3 * len(starts)
        yield from self.merge(at_least=_MAX_UNMERGED)

    def merge(self, at_least: int = 0) -> Steps[None]:
        for block in [block for block, size in self._unmerged_sizes.items() if size >= at_least]:
            codes = np.sort(np.concatenate(self._unmerged.pop(block)))
            del self._unmerged_sizes[block]
            self.blocks[block] = rows = _merged(self.blocks.get(block, _NO_ROWS), codes)
            yield 100 + 0.15 * len(codes) + 0.03 * len(rows.opponents)

    def row(self, version: int) -> Rows:
        rows = self.blocks.get(version // _BLOCK_ROWS, _NO_ROWS)
        at = int(rows.versions.searchsorted(version))
        if at == len(rows.versions) or rows.versions[at] != version:
            return _NO_ROWS
        one, entries = slice(at, at + 1), slice(rows.starts[at], rows.starts[at] + rows.lengths[at])
        return Rows(
            rows.versions[one], rows.starts[:1], rows.lengths[one], rows.opponents[entries], rows.sums[:, entries]
        )

    def score(self, version: int, opponent: int) -> Score:
        row = self.row(version)
        at = int(row.opponents.searchsorted(opponent))
        has_met = at < len(row.opponents) and row.opponents[at] == opponent
        return Score(*row.sums[:3, at].tolist()) if has_met else Score(0, 0, 0)

    def meetings(self, version: int, opponents: Ints) -> Ints:
        """How often it was at one table with each."""
        row = self.row(version)
        if not len(row.opponents):
            return np.zeros(len(opponents), np.int32)
        at = np.minimum(row.opponents.searchsorted(opponents), len(row.opponents) - 1)
        return np.where(row.opponents[at] == opponents, row.sums[5, at], 0)


@cache
def _seat_pairs(seats: int) -> Ints:
    return np.array(list(combinations(range(seats), 2))).T


def _comparisons(batch: Batch) -> Ints:
    """Sorted, and each from both sides."""
    first, second = _seat_pairs(len(batch.versions))
    ones, others = batch.versions[first], batch.versions[second]
    places, other_places = batch.places[first], batch.places[second]
    lower, higher = np.minimum(ones, others), np.maximum(ones, others)
    # UNPLACED is less than any place, so it wins against a program that did not start.
    lead = (places < other_places).astype(np.int8) - (places > other_places)
    halves = 1 + np.where(ones < others, lead, -lead)
    halves[(places == UNPLACED) & (other_places == UNPLACED)] = _NOT_COMPARED
    rated_seats = np.count_nonzero(batch.versions, axis=0)
    codes = lower.astype(np.int64) << _VERSION | higher.astype(np.int64) << _OPPONENT
    codes |= rated_seats << _SEATS | halves.astype(np.int64) << _HALVES
    codes, times = np.unique(codes[(lower != 0) & (lower != higher)], return_counts=True)
    mirrored = (codes >> _OPPONENT & _INDEX_MASK) << _VERSION | codes >> _VERSION << _OPPONENT
    mirrored |= codes & 7 << _SEATS | _OTHERS_HALVES[codes >> _HALVES & 3] << _HALVES
    return np.sort(np.concatenate([codes | times, mirrored | times]))


def _merged(rows: Rows, codes: Ints) -> Rows:
    times, halves = codes & (1 << _HALVES) - 1, codes >> _HALVES & 3
    weights = times * _WEIGHTS[codes >> _SEATS & 7] * (halves != _NOT_COMPARED)
    columns = [*(times * (halves == scored) for scored in (2, 1, 0)), weights, weights * halves >> 1, times]
    firsts = _starts_of_runs(codes >> _OPPONENT)
    new_keys = codes[firsts] >> _OPPONENT

    old_keys = np.repeat(rows.versions.astype(np.int64) << _OPPONENT, rows.lengths) | rows.opponents
    at = old_keys.searchsorted(new_keys)
    is_first_meeting = np.append(old_keys, -1)[at] != new_keys
    at += np.cumsum(is_first_meeting) - is_first_meeting
    is_old = np.ones(len(old_keys) + np.count_nonzero(is_first_meeting), bool)
    is_old[at[is_first_meeting]] = False

    keys, sums = np.empty(len(is_old), np.int64), np.zeros((len(columns), len(is_old)), np.int32)
    keys[is_old], keys[at] = old_keys, new_keys
    for merged, old, new in zip(sums, rows.sums, columns, strict=True):
        merged[is_old] = old
        merged[at] += np.add.reduceat(new, firsts)
    return _rows_of(keys >> _OPPONENT, (keys & _INDEX_MASK).astype(np.int32), sums)


def _rows_of(owners: Ints, opponents: Ints, sums: Ints) -> Rows:
    starts = _starts_of_runs(owners)
    return Rows(owners[starts], starts, np.append(starts[1:], len(owners)) - starts, opponents, sums)


def _starts_of_runs(values: Ints) -> Ints:
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_start)
