"""The bracket of a cup at tables, which depends only on the seats and on how many tables the first round has.

It is drawn as if the better seed always won. Whoever takes the place that a seed would have had at a table takes over
that seed in the next round. A seed that nobody can have is a seat for a house player.
"""

from functools import cache
from itertools import product
from typing import TypeAlias

Draw: TypeAlias = tuple[tuple[int, ...], ...]
"""One round: for each table, its seeds in order, which count from 0."""


def going_on(seats: int) -> int:
    """How many go on from each table."""
    return seats // 2


@cache
def bracket(seats: int, tables: int) -> tuple[Draw, ...]:
    """Every round, down to the final table."""
    rounds = [_draw(seats, tables, came_from={})]
    while len(last := rounds[-1]) > 1:
        came_from = {seed: board for board, table in enumerate(last) for seed in table[: going_on(seats)]}
        rounds.append(_draw(seats, -(-len(came_from) // seats), came_from))
    return tuple(rounds)


def _draw(seats: int, tables: int, came_from: dict[int, int]) -> Draw:
    """The best seeds head the tables. Each further pot gives every table one more: its worst to the first table."""
    drawn = [[board, *((pot + 1) * tables - 1 - board for pot in range(1, seats))] for board in range(tables)]
    while swap := _parting_swap(drawn, came_from):
        one, other, pot = swap
        one[pot], other[pot] = other[pot], one[pot]
    return tuple(map(tuple, drawn))


def _parting_swap(drawn: list[list[int]], came_from: dict[int, int]) -> tuple[list[int], list[int], int] | None:
    """Two tables, as near as possible, and a pot whose seeds they can swap so that fewer meet again at once."""

    def reunions(table: list[int], pot: int, seed: int) -> int:
        """How many from its last table the seed would find, in that pot's seat."""
        others = table[:pot] + table[pot + 1 :]
        return sum(came_from.get(other) == came_from[seed] for other in others) if seed in came_from else 0

    for pot, (board, one) in product(reversed(range(1, len(drawn[0]))), enumerate(drawn)):
        if now := reunions(one, pot, one[pot]):
            for _, other in sorted((abs(each - board), table) for each, table in enumerate(drawn) if each != board):
                after = reunions(one, pot, other[pot]) + reunions(other, pot, one[pot])
                if after < now + reunions(other, pot, other[pot]):
                    return one, other, pot
    return None
