"""The ladder of one arena. It reads no clock, and no call takes long: what does is left to `work`."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Final, NamedTuple, TypeVar

import numpy as np

from gamehall_competitions.ladder.due import Due, Quota, due_of
from gamehall_competitions.ladder.fit import ELO
from gamehall_competitions.ladder.games import Batch, Games, Indices, Ints, padded
from gamehall_competitions.ladder.pairs import Score
from gamehall_competitions.ladder.ratings import Ratings
from gamehall_competitions.ladder.schedule import Schedule
from gamehall_competitions.ladder.slices import Steps, run_slice
from gamehall_competitions.ladder.tally import Tally, games_among_standing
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
    """Versions go by their ids. The ratings do not depend on the order of the games, or of the calls."""

    def __init__(self, seats: int, games: int, games_per_mark: int) -> None:
        self._quota = Quota(seats, games, games_per_mark)
        self._indices = Indices()
        self._games = Games(seats, self._indices)
        self._ratings = Ratings(seats)
        self._schedule = Schedule(seats)
        self._standing: dict[Hashable, int] = {}
        self._marks: list[int] = []
        self._excluded: frozenset[int] = frozenset()
        self._is_closed = False
        self._tally = Tally()
        self._counting: Steps[None] | None = None
        self._is_recount_due = False
        self._is_standing_recount_due = False
        self._known_due: Due | None = None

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
            self._excluded, self._is_recount_due = excluded, True
            self._change_field()

    def set_closed(self, is_closed: bool) -> None:
        """Whether the deadline has passed."""
        if is_closed != self._is_closed:
            self._is_closed = is_closed
            self._change_field()

    def work(self) -> None:
        """One slice, of a few milliseconds."""
        if self._counting is None:
            self._ratings.work(self._tally.pairs)
        elif run_slice(self._counting):
            self._counting = None

    @property
    def is_loading(self) -> bool:
        """Whether `work` is urgent. Otherwise one slice shows a new game, and the rest only refine the ratings."""
        return self._counting is not None or self._ratings.is_loading

    @property
    def is_current(self) -> bool:
        """Whether `work` has nothing to do."""
        return self._counting is None and self._ratings.is_current

    @property
    def is_settled(self) -> bool:
        return self.is_current and not self._schedule.under_way and not self.games_to_play

    @property
    def rated_games(self) -> int:
        return self._tally.total

    @property
    def games_to_play(self) -> int:
        """About how many, with those under way. It is 0 only if none is due."""
        return self._due.games_to_play

    def next_set(self, rng: Random, can_run: Callable[[int], bool] = lambda _: True) -> tuple[int, ...] | None:
        """The seats of a set, which is one game for each rotation. These are under way until they are released."""
        if self._counting is not None or not self.games_to_play:
            return None
        ids, tally = self._indices.ids, self._tally
        runnable = np.array([can_run(ids[index]) for index in self._schedule.positions], bool)
        table = self._schedule.next_table(rng, self._due, runnable, tally, self._ratings)
        if table is None:
            return None
        seats = [ids[index] for index in table] + [FILLER] * (self._quota.seats - len(table))
        rng.shuffle(seats)
        return tuple(seats)

    def take_up(self, table: Sequence[int]) -> None:
        """One game of a set that was chosen earlier, such as before a restart, is under way again."""
        self._schedule.count(self._indices.assign(version for version in table if version != FILLER).tolist(), 1)
        self._grow()

    def release(self, table: Sequence[int]) -> None:
        """One game of a set is no longer under way: it was added, or will not be played. The order does not matter."""
        self._schedule.release([self._indices.find(version) for version in table if version != FILLER])

    def games(self, version: int) -> int:
        return int(self._tally.games[self._index_of(version)])

    def rating(self, version: int) -> Rating | None:
        if not self._ratings.has(index := self._index_of(version)):
            return None
        lead, error = _in_elo(*self._ratings.lead(index))
        return Rating(round(AVERAGE_RATING + lead, 1), error, int(self._tally.games[index]))

    def is_provisional(self, version: int) -> bool:
        """Whether it has yet to have all its games. A mark is due none."""
        position = self._schedule.positions.get(self._index_of(version))
        if position is not None and position >= len(self._schedule.people):
            return False
        return self.games(version) < self._quota.games or (position is not None and bool(self._due.most[position]))

    def scores(self, version: int) -> dict[int, Score]:
        """Against each version that it has met."""
        row, ids = self._tally.pairs.row(self._index_of(version)), self._indices.ids
        scores = map(Score._make, zip(*row.sums[:3].tolist(), strict=True))
        return {ids[index]: score for index, score in zip(row.opponents.tolist(), scores, strict=True) if any(score)}

    def score(self, version: int, opponent: int) -> Score:
        return self._tally.pairs.score(self._index_of(version), self._index_of(opponent))

    def compare(self, new: int, old: int) -> Difference:
        """There is no verdict until `new` has had its games, since a look after each often finds a chance lead."""
        one, other = self._index_of(new), self._index_of(old)
        if not self._ratings.has(one) or not self._ratings.has(other):
            return Difference("too_early", None, None)
        lead, error = _in_elo(*self._ratings.difference(self._tally.pairs, one, other))
        if self.games(new) < self._quota.games:
            return Difference("too_early", lead, error)
        return Difference("stronger" if lead > error else "weaker" if lead < -error else "no_difference", lead, error)

    def _index_of(self, version: int) -> int:
        return 0 if version in self._excluded else self._indices.find(version)

    @property
    def _due(self) -> Due:
        if self._known_due is None:
            people, marks = self._schedule.people, self._schedule.marks
            self._known_due = due_of(self._tally, people, marks, self._quota, self._is_closed)
        return self._known_due

    def _change_field(self) -> None:
        standing = {key: version for key, version in self._standing.items() if version not in self._excluded}
        marks = self._indices.assign(mark for mark in self._marks if mark not in self._excluded)
        self._schedule.set_field(list(standing), self._indices.assign(standing.values()), marks)
        self._grow()
        self._ratings.set_final_field(self._indices.mask(self._schedule.field) & self._is_closed)
        self._known_due, self._is_standing_recount_due = None, self._is_closed
        self._start_counting()

    def _grow(self) -> None:
        self._tally.grow(len(self._indices))
        self._ratings.grow(len(self._indices))

    def _start_counting(self) -> None:
        """A single game, or any change to a small ladder, is counted at once."""
        if self._counting is None:
            self._counting = self._count()
            self.work()

    def _count(self) -> Steps[None]:
        while True:
            if self._is_recount_due:
                yield from self._recount()
            elif self._is_standing_recount_due:
                yield from self._recount_among_standing()
            elif self._games.unread:
                yield from self._count_unread()
            elif self._tally.pairs.has_unmerged:
                yield from self._tally.pairs.merge()
            else:
                self._known_due = None
                return

    def _count_unread(self) -> Steps[None]:
        batch = self._counted(self._games.read())
        self._grow()
        if self._is_closed:
            self._tally.games_among_standing += self._among_standing(batch)
        self._ratings.note_games_of(np.flatnonzero(self._indices.mask(batch.versions)).tolist())
        yield 100 + 0.08 * batch.versions.size
        yield from self._tally.add(batch)

    def _recount(self) -> Steps[None]:
        """The old counts are shown meanwhile."""
        self._is_recount_due, tally = False, Tally()
        tally.grow(len(self._indices))
        for batch in self._games.batches:
            yield from tally.add(self._counted(batch))
        yield from tally.pairs.merge()
        self._tally, self._is_standing_recount_due = tally, self._is_closed
        self._grow()
        self._ratings.start_again()

    def _recount_among_standing(self) -> Steps[None]:
        self._is_standing_recount_due, games = False, np.zeros(1, np.int64)
        for batch in self._games.batches:
            games = padded(games, len(self._indices)) + self._among_standing(batch)
            yield 50 + 0.015 * batch.versions.size
        self._tally.games_among_standing = padded(games, len(self._indices))

    def _counted(self, batch: Batch) -> Batch:
        if not self._excluded:
            return batch
        indices = np.array([self._indices.find(version) for version in self._excluded])
        return batch.without(self._indices.mask(indices[indices != 0]))

    def _among_standing(self, batch: Batch) -> Ints:
        """An excluded version does not stand, so its games never count here."""
        mask = self._indices.mask
        return games_among_standing(batch, mask(self._schedule.people), mask(self._schedule.marks))


def _in_elo(lead: float, deviation: float) -> tuple[float, float]:
    return round(ELO * lead, 1), round(_DEVIATIONS * ELO * deviation, 1)
