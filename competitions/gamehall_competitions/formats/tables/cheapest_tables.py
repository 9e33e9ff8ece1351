"""Divides players into full tables, so that the costs of all the pairs that share a table add up to little.

No quick method is sure to find the least, so this fills the tables greedily and then swaps players in a tabu search.
It counts its work and not the time, and uses whole numbers, so the same costs always give the same tables.
"""

from random import Random
from typing import Final

import numpy as np
from numpy.typing import NDArray

_WORK: Final = 6_000_000
"""How many swaps one search may weigh. It runs on the matchmaker's loop."""
_WORK_PER_STEP: Final = 6_000
"""A step takes about as long as weighing this many, besides those that it does weigh."""
_BARRED: Final = np.iinfo(np.int64).max


def cheapest_tables(costs: NDArray[np.int64], seats: int, fillers: int, clash: int) -> list[list[int]]:
    """Players are rows of `costs`. Each table is in order, and so is the list.

    The last rows are `fillers`, which are spread over the tables as evenly as possible. A pair that costs `clash` or
    more is a clash, and the search attends to those first.
    """
    movable = len(costs) - fillers
    table_of = _fill_greedily(costs, seats, movable)
    for least_cost in (clash, 0):
        table_of = _improve(costs, table_of, movable, least_cost)
    return sorted(np.flatnonzero(table_of == table).tolist() for table in range(len(costs) // seats))


def _fill_greedily(costs: NDArray[np.int64], seats: int, movable: int) -> NDArray[np.int64]:
    """Each player's table. One table after another takes whoever costs it least, or the first of equals."""
    tables, table_of = len(costs) // seats, np.full(len(costs), -1)
    table_of[movable:] = np.arange(len(costs) - movable) % tables
    for table in range(tables):
        while len(seated := np.flatnonzero(table_of == table)) < seats:
            table_of[np.where(table_of < 0, costs[seated].sum(axis=0), _BARRED).argmin()] = table
    return table_of


def _improve(costs: NDArray[np.int64], start: NDArray[np.int64], movable: int, least_cost: int) -> NDArray[np.int64]:
    """The cheapest seating on a walk from `start`.

    Each step is the best swap, even for the worse, of a player whose own pairs cost at least `least_cost`. A player
    may not soon return to a table that it has left, unless that gives the cheapest seating so far.
    """
    best, table_of, players = start, start[:movable].copy(), np.arange(movable)
    cost_at = np.stack([costs[start == table, :movable].sum(axis=0) for table in range(start.max() + 1)])
    """By table and player."""
    costs = costs[:movable, :movable]
    barred_until, dice = np.zeros_like(cost_at), Random(0)
    step = best_step = work = above_best = 0
    while work < _WORK and step - best_step < (10 * movable if least_cost else 30):
        own = cost_at[table_of, players]
        if not len(movers := np.flatnonzero(own >= least_cost)):
            break
        rises = cost_at - own
        changes = rises[:, movers][table_of].T + rises[table_of[movers]] - 2 * costs[movers]
        is_barred = barred_until > step
        is_return = is_barred[:, movers][table_of].T | is_barred[table_of[movers]]
        changes[(is_return & (changes >= -above_best)) | (table_of[movers, None] == table_of)] = _BARRED
        row, other = divmod(int(changes.argmin()), movable)
        step, work = step + 1, work + _WORK_PER_STEP + changes.size
        if changes[row, other] == _BARRED:
            continue
        one = movers[row]
        for leaving, coming in (one, other), (other, one):
            cost_at[table_of[leaving]] += costs[coming] - costs[leaving]
            barred_until[table_of[leaving], leaving] = step + 2 + int(8 * dice.random())
        table_of[one], table_of[other] = table_of[other], table_of[one]
        if (above_best := above_best + int(changes[row, other])) < 0:
            best, best_step, above_best = np.concatenate([table_of, start[movable:]]), step, 0
    return best
