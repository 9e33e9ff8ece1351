"""How good a schedule is, and the choices that are left once its tables are found."""

from dataclasses import dataclass, replace
from itertools import accumulate, permutations
from math import inf

import numpy as np

from gamehall_competitions.formats.tables.schedule import MAX_TAILORED_FIELD, Schedule, turned


@dataclass(frozen=True)
class Field:
    seats: int
    entrants: int

    @property
    def slots(self) -> int:
        return self.entrants + -self.entrants % self.seats

    @property
    def fewest_rounds(self) -> float:
        """In which every slot could meet every other."""
        return (self.slots - 1) / (self.seats - 1)

    @property
    def is_tailored(self) -> bool:
        return self.entrants <= MAX_TAILORED_FIELD


def cost(field: Field, rounds: int, spread: int, house_spread: int, suits_latecomers: bool) -> float:
    """The rounds, weighted. Less is better. A spread is the most meetings less the fewest."""
    unfairness = (100.0 if field.is_tailored else 1.4) ** (spread - 1) if spread else 0.85
    return rounds * unfairness * max(1, 10 * (house_spread - 1)) * (1 if suits_latecomers else 1.25)


def cost_of(field: Field, schedule: Schedule) -> float:
    """Infinite unless all entrants meet each other, and the first latecomer would meet them too."""
    order = [each for each in range(field.slots) if each not in schedule.last] + schedule.last
    met, entrants = meetings(schedule)[np.ix_(order, order)], field.entrants
    if not met[np.tril_indices(min(entrants + 1, field.slots), -1)].all():
        return inf
    spread, with_house = (np.ptp(met[np.tril_indices(size, -1)]) for size in (entrants, field.slots))
    house_spread = np.ptp(met[:entrants, entrants:].sum(axis=1))
    return cost(field, schedule.rounds, spread, house_spread, with_house <= max(spread, 1))


def meetings(schedule: Schedule) -> np.ndarray:
    """Of each two positions."""
    tables = _turns(schedule)[:, schedule.base_rounds]
    met = np.zeros((sum(schedule.circles),) * 2, int)
    np.add.at(met, (tables[..., :, None], tables[..., None, :]), 1)
    np.fill_diagonal(met, 0)
    return met


def with_house_players(schedule: Schedule, count: int) -> Schedule:
    """Choose their positions one by one, from the last slot back, so that the others meet them evenly."""
    met, choices = meetings(schedule), []
    for first in list(accumulate(schedule.circles, initial=0))[:-1]:
        chosen, spreads = [first][:count], []
        while len(chosen) < count:
            totals = (met[chosen].sum(axis=0) + met).astype(float)
            totals[:, chosen] = np.nan
            np.fill_diagonal(totals, np.nan)
            spread = np.nanmax(totals, axis=1) - np.nanmin(totals, axis=1)
            ranked = np.lexsort((np.nanvar(totals, axis=1), spread)).tolist()
            chosen.append(next(position for position in ranked if position not in chosen))
            spreads.append(spread[chosen[-1]])
        choices.append((spreads[::-1], chosen[::-1]))
    return replace(schedule, last=min(choices)[1])


def with_varied_neighbours(schedule: Schedule) -> Schedule:
    """Order each table so that, as far as can be, nobody sits right after the same position again."""
    turns, rounds = _turns(schedule), np.array(schedule.base_rounds)
    tables = rounds.reshape(-1, rounds.shape[-1])
    positions = turns.shape[1]
    follows = np.zeros(positions**2, int)

    def neighbours(table: np.ndarray) -> np.ndarray:
        return np.asarray(turns[:, table] * positions + turns[:, np.roll(table, 1)]).ravel()

    def repeats(table: np.ndarray) -> int:
        pairs, counts = np.unique(neighbours(table), return_counts=True)
        return int(((follows[pairs] + counts) ** 3 - follows[pairs] ** 3).sum())

    for table in tables:
        np.add.at(follows, neighbours(table), 1)
    for table in [*tables] * 3:
        np.add.at(follows, neighbours(table), -1)
        table[:] = min((np.array([table[0], *rest]) for rest in permutations(table[1:])), key=repeats)
        np.add.at(follows, neighbours(table), 1)
    return replace(schedule, base_rounds=rounds.tolist())


def _turns(schedule: Schedule) -> np.ndarray:
    return np.array([turned(schedule.circles, steps) for steps in range(schedule.turns)])
