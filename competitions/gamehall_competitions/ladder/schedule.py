"""Whose turn it is, and who sits at its table. The field is the people's standing versions, and then the marks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import permutations
from random import Random
from typing import Final, TypeVar

import numpy as np
from numpy.random import default_rng

from gamehall_competitions.ladder.due import Due
from gamehall_competitions.ladder.games import Floats, Ints, Mask, padded
from gamehall_competitions.ladder.opponents import costs
from gamehall_competitions.ladder.pool import Pool

_FIRST_SETS: Final = 8
"""A version takes no turn while it has this many sets under way, and as many games again as it has played. Otherwise
many runners would use up its games before its neighbours are known."""
_REMEMBERED_USES: Final = 30
"""Of the average opponent."""
_ALSO_DUE: Final = 0.3
"""The cost of an opponent that needs the games too, beside one that does not."""


_Key = TypeVar("_Key")


class Schedule:
    def __init__(self, seats: int) -> None:
        self.people: Ints = np.zeros(0, np.int32)
        self.marks: Ints = np.zeros(0, np.int32)
        self.field: Ints = np.zeros(0, np.int32)
        self.positions: dict[int, int] = {}
        self.under_way: Counter[tuple[int, ...]] = Counter()
        """Games, by their sorted versions."""
        self._seats = seats
        self._meeting: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._playing: Counter[int] = Counter()
        # These go by entrant, so that a new version changes neither.
        self._entrants: dict[Hashable, int] = {}
        self._last_turns: Ints = np.zeros(0, np.int64)
        self._uses: Floats = np.zeros(0)
        self._entrant_at: Ints = np.zeros(0, np.int64)
        self._turns = 0

    def set_field(self, entrants: Sequence[Hashable], people: Ints, marks: Ints) -> None:
        self.people, self.marks, self.field = people, marks, np.concatenate([people, marks])
        self.positions = {version: position for position, version in enumerate(self.field.tolist())}
        keys = [*entrants, *((Schedule, mark) for mark in marks.tolist())]
        self._entrant_at = np.array([self._entrants.setdefault(key, len(self._entrants)) for key in keys], np.int64)
        self._last_turns = padded(self._last_turns, len(self._entrants))
        self._uses = padded(self._uses, len(self._entrants))

    def next_table(self, rng: Random, due: Due, can_run: Mask, season: Pool, closing: Pool) -> list[int] | None:
        """Its games count as under way. It has no fillers yet."""
        people = len(self.people)
        playing = self._by_position(self._playing)[:people]
        needs_mark = np.zeros(due.against_marks.shape, bool)
        for row, mark in enumerate(self.marks.tolist()):
            if can_run[people + row]:
                needs_mark[row] = due.against_marks[row] > self._by_position(self._meeting[mark])[:people]
        # Closing games go to the marks only as far as they are due, unless there is no rival at all.
        has_rival = np.count_nonzero(can_run[:people] & due.is_closing) > 1
        has_mark = np.count_nonzero(due.is_closing) == 1 and can_run[people:].any()
        has_opponent = np.where(due.is_closing, has_rival or has_mark, np.count_nonzero(can_run) > 1)
        needs_games = (due.in_all > playing) & has_opponent
        has_room = playing < _FIRST_SETS * self._seats + season.games[self.people]
        waiting = np.flatnonzero((needs_games | needs_mark.any(axis=0)) & can_run[:people] & has_room)
        if not len(waiting):
            return None

        first = int(waiting[self._last_turns[self._entrant_at[waiting]].argmin()])
        version, is_closing = int(self.field[first]), due.is_closing[first]
        dice = default_rng(rng.getrandbits(64))
        met = (closing if is_closing else season).pairs.meetings(version, self.field)
        met += self._by_position(self._meeting[version])
        cost = costs(dice, season.ratings, self.field, first, met / self._seats, self._uses[self._entrant_at])
        marks = np.flatnonzero(needs_mark[:, first])[: self._seats - 1]
        cost[:people][needs_mark[marks].any(axis=0) if len(marks) else needs_games] *= _ALSO_DUE
        # Before cost comes the kind of opponent: a mark that is due is the first choice, and in a closing game any
        # other mark is the last.
        kinds = np.ones(len(self.field))
        kinds[people:] += is_closing
        kinds[people + marks] = 0
        order = np.lexsort((cost, kinds))
        can_sit = can_run.copy()
        can_sit[:people] &= due.is_closing | ~is_closing
        opponents = order[can_sit[order] & (order != first)][: self._seats - 1]

        self._turns += 1
        self._last_turns[self._entrant_at[first]] = self._turns
        self._uses *= 1 - len(opponents) / (_REMEMBERED_USES * len(self.field))
        self._uses[self._entrant_at[opponents]] += 1
        table = [version, *self.field[opponents].tolist()]
        self.count(table, self._seats)
        return table

    def release(self, table: list[int]) -> None:
        if tuple(sorted(table)) in self.under_way:
            self.count(table, -1)

    def count(self, table: list[int], games: int) -> None:
        _add(self.under_way, tuple(sorted(table)), games)
        for version in table:
            _add(self._playing, version, games)
        for version, opponent in permutations(table, 2):
            _add(self._meeting[version], opponent, games)
        for version in table:
            if version not in self._playing:
                del self._meeting[version]

    def _by_position(self, games: Counter[int]) -> Ints:
        array = np.zeros(len(self.field), np.int64)
        for version, count in games.items():
            if (position := self.positions.get(version)) is not None:
                array[position] = count
        return array


def _add(counter: Counter[_Key], key: _Key, count: int) -> None:
    counter[key] += count
    if not counter[key]:
        del counter[key]
