"""The ladder of one arena. It reads no clock, and no call takes long: what does is left to `work`."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Final, NamedTuple, TypeVar

import numpy as np

from gamehall_competitions.ladder.closing import Closing
from gamehall_competitions.ladder.due import Due, Quota, due_of
from gamehall_competitions.ladder.fit import ELO
from gamehall_competitions.ladder.games import Batch, Games, Indices
from gamehall_competitions.ladder.pairs import Score
from gamehall_competitions.ladder.pool import Pool
from gamehall_competitions.ladder.ratings import Ratings
from gamehall_competitions.ladder.schedule import Schedule
from gamehall_competitions.ladder.slices import Steps, run_slice
from gamehall_proto.arena.results import FILLER
from gamehall_proto.arena.views import Verdict

AVERAGE_RATING: Final = 1500
_DEVIATIONS: Final = 1.96

_Entrant = TypeVar("_Entrant", bound=Hashable)


class Rating(NamedTuple):
    rating: float
    error: float
    """Half the width of a 95% interval."""
    games: int


class Difference(NamedTuple):
    verdict: Verdict
    difference: float | None
    error: float | None


class Ladder:
    """Versions go by their ids. The ratings do not depend on the order of the games, or of the calls.

    A version's rating, games and scores are those of the whole season until it has had its closing games, and then
    those of its closing games alone.
    """

    def __init__(self, seats: int, games: int, games_per_mark: int) -> None:
        self._quota = Quota(seats, games, games_per_mark)
        self._indices = Indices()
        self._games = Games(seats, self._indices)
        self._season = Pool(self._without_excluded, Ratings(seats))
        self._final = Pool(lambda batch: self._closing.select(batch), Ratings(seats, is_repeatable=True))
        self._pools = self._final, self._season
        self._closing = Closing({}, [])
        self._schedule = Schedule(seats)
        self._standing: dict[Hashable, int] = {}
        self._marks: list[int] = []
        self._excluded: frozenset[int] = frozenset()
        self._deadlines: dict[Hashable, int] = {}
        self._counting: Steps[None] | None = None
        self._known_due: Due | None = None
        self._final_offset = 0
        """What puts the final ratings on the season's scale, in whole Elo. It is the same for all."""

    def add(self, packed: bytes) -> None:
        """Any number of results, each as `pack_result` gives it."""
        self._games.add(packed)
        self._start_counting()

    def set_field(self, standing: Mapping[_Entrant, int], marks: Iterable[int]) -> None:
        """`standing` has each person's version, under any key that stays the same for that person."""
        field: tuple[dict[Hashable, int], list[int]] = dict(standing.items()), sorted(marks)
        if field != (self._standing, self._marks):
            self._standing, self._marks = field
            self._change_field()

    def set_excluded(self, versions: Iterable[int]) -> None:
        """Every game of these is left out, for all its seats."""
        if (excluded := frozenset(versions)) != self._excluded:
            self._excluded, self._season.is_recount_due = excluded, True
            self._change_field()

    def set_closed(self, deadlines: Mapping[_Entrant, int]) -> None:
        """For each person who can no longer choose a version, when that ended, in seconds since 1970."""
        if deadlines != self._deadlines:
            self._deadlines = dict(deadlines.items())
            self._change_field()

    def work(self) -> None:
        """One slice, of a few milliseconds."""
        if self._counting is not None:
            if run_slice(self._counting):
                self._counting = None
        elif behind := [pool for pool in self._pools if not pool.ratings.is_current]:
            # They take turns, or one that is never current would hold up the other.
            behind[0].ratings.work(behind[0].pairs)
            self._pools = self._pools[::-1]
            self._final_offset = round(ELO * self._season.ratings.lead_of_average(self._final.ratings))

    @property
    def is_loading(self) -> bool:
        """Whether `work` is urgent. Otherwise a slice or two show a new game, and the rest only refine the ratings."""
        return self._counting is not None or any(pool.ratings.is_loading for pool in self._pools)

    @property
    def is_current(self) -> bool:
        """Whether `work` has nothing to do."""
        return self._counting is None and all(pool.ratings.is_current for pool in self._pools)

    @property
    def is_settled(self) -> bool:
        return self.is_current and not self._schedule.under_way and not self.games_to_play

    @property
    def rated_games(self) -> int:
        return self._season.total

    @property
    def games_to_play(self) -> int:
        """About how many, with those under way. It is 0 only if none is due."""
        return self._due.games_to_play

    def next_set(self, rng: Random, can_run: Callable[[int], bool] = lambda _: True) -> tuple[int, ...] | None:
        """The seats of a set, which is one game for each rotation. These are under way until they are released."""
        if self._counting is not None or not self.games_to_play:
            return None
        ids = self._indices.ids
        runnable = np.array([can_run(ids[index]) for index in self._schedule.positions], bool)
        table = self._schedule.next_table(rng, self._due, runnable, self._season, self._final)
        if table is None:
            return None
        seats = [ids[index] for index in table] + [FILLER] * (self._quota.seats - len(table))
        rng.shuffle(seats)
        return tuple(seats)

    def deadline_of(self, table: Sequence[int]) -> int:
        """What `pack_result` needs for the games of a set that has just been chosen."""
        return self._closing.deadline_of(np.array([self._indices.find(version) for version in table]))

    def take_up(self, table: Sequence[int]) -> None:
        """One game of a set that was chosen earlier, such as before a restart, is under way again."""
        self._schedule.count(self._indices.assign(version for version in table if version != FILLER).tolist(), 1)
        self._grow()

    def release(self, table: Sequence[int]) -> None:
        """One game of a set is no longer under way: it was added, or will not be played. The order does not matter."""
        self._schedule.release([self._indices.find(version) for version in table if version != FILLER])

    def games(self, version: int) -> int:
        return int(self._pool_of(index := self._index_of(version)).games[index])

    def rating(self, version: int) -> Rating | None:
        pool = self._pool_of(index := self._index_of(version))
        if not pool.ratings.has(index):
            return None
        lead, error = _in_elo(*pool.ratings.lead(index))
        average = AVERAGE_RATING + (self._final_offset if pool is self._final else 0)
        return Rating(round(average + lead, 1), error, int(pool.games[index]))

    def is_provisional(self, version: int) -> bool:
        """Whether it has yet to have all its games. A mark is due none."""
        position = self._schedule.positions.get(index := self._index_of(version))
        if position is not None and position >= len(self._schedule.people):
            return False
        if index in self._closing.deadlines:
            return self._pool_of(index) is self._season
        return self.games(version) < self._quota.games or (position is not None and not self._due.is_done[position])

    def scores(self, version: int) -> dict[int, Score]:
        """Against each version that it has met."""
        row, ids = self._pool_of(index := self._index_of(version)).pairs.row(index), self._indices.ids
        scores = map(Score._make, zip(*row.sums[:3].tolist(), strict=True))
        return {ids[other]: score for other, score in zip(row.opponents.tolist(), scores, strict=True) if any(score)}

    def score(self, version: int, opponent: int) -> Score:
        return self._pool_of(index := self._index_of(version)).pairs.score(index, self._index_of(opponent))

    def compare(self, new: int, old: int) -> Difference:
        """There is no verdict until `new` has had its games, since a look after each often finds a chance lead."""
        one, other, season = self._index_of(new), self._index_of(old), self._season
        if not season.ratings.has(one) or not season.ratings.has(other):
            return Difference("too_early", None, None)
        lead, error = _in_elo(*season.ratings.difference(season.pairs, one, other))
        if season.games[one] < self._quota.games:
            return Difference("too_early", lead, error)
        return Difference("stronger" if lead > error else "weaker" if lead < -error else "no_difference", lead, error)

    def _index_of(self, version: int) -> int:
        return 0 if version in self._excluded else self._indices.find(version)

    def _pool_of(self, index: int) -> Pool:
        """The one that is shown. A mark goes over to the closing games with the first person who does."""
        if index not in self._closing.deadlines or not self._final.ratings.has(index):
            return self._season
        position, due = self._schedule.positions[index], self._due
        is_final = due.is_done[position] if position < len(due.is_done) else (due.is_done & due.is_closing).any()
        return self._final if is_final else self._season

    @property
    def _due(self) -> Due:
        if self._known_due is None:
            people, marks = self._schedule.people, self._schedule.marks
            is_closing = self._closing.includes(people)
            self._known_due = due_of(self._season, self._final, people, marks, is_closing, self._quota)
        return self._known_due

    def _change_field(self) -> None:
        standing = {key: version for key, version in self._standing.items() if version not in self._excluded}
        marks = self._indices.assign(mark for mark in self._marks if mark not in self._excluded)
        self._schedule.set_field(list(standing), people := self._indices.assign(standing.values()), marks)
        self._grow()
        owners = zip(standing, people.tolist(), strict=True)
        deadlines = {index: self._deadlines[key] for key, index in owners if key in self._deadlines}
        if (closing := Closing(deadlines, marks.tolist())).deadlines != self._closing.deadlines:
            self._closing, self._final.is_recount_due = closing, True
        self._known_due = None
        self._start_counting()

    def _grow(self) -> None:
        for pool in self._pools:
            pool.grow(len(self._indices))

    def _start_counting(self) -> None:
        """A single game, or any change to a small ladder, is counted at once."""
        if self._counting is None:
            self._counting = self._count()
            self.work()

    def _count(self) -> Steps[None]:
        while True:
            if pool := next((each for each in self._pools if each.is_recount_due), None):
                yield from pool.recount(self._games.batches)
            elif self._games.unread:
                batch = self._games.read()
                self._grow()
                yield 100 + 0.09 * batch.versions.size
                for pool in self._pools:
                    yield from pool.add(batch)
            elif pool := next((each for each in self._pools if each.pairs.has_unmerged), None):
                yield from pool.pairs.merge()
            else:
                self._known_due = None
                return

    def _without_excluded(self, batch: Batch) -> Batch:
        is_excluded = np.zeros(len(self._indices), bool)
        is_excluded[[index for version in self._excluded if (index := self._indices.find(version))]] = True
        return batch.only(np.logical_not(is_excluded[batch.versions].any(axis=0)))


def _in_elo(lead: float, deviation: float) -> tuple[float, float]:
    return round(ELO * lead, 1), round(_DEVIATIONS * ELO * deviation, 1)
