"""The bracket of a cup at tables, which depends only on the seats and on how many tables the first round has.

It is drawn as if the better seed always won. Whoever takes the place that a seed would have had at a table takes over
that seed in the next round. A seed that nobody can have is a seat for a house player.
"""

from functools import cache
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
    drawn = [[seed] for seed in range(tables)]
    for first in range(tables, tables * seats, tables):
        pot = list(reversed(range(first, first + tables)))
        _keep_apart(pot, drawn, came_from)
        for table, seed in zip(drawn, pot, strict=True):
            table.append(seed)
    return tuple(map(tuple, drawn))


def _keep_apart(pot: list[int], drawn: list[list[int]], came_from: dict[int, int]) -> None:
    """A seed that would join somebody from its last table swaps with the nearest in its pot for which that helps."""

    def reunions(board: int, seed: int) -> int:
        return sum(came_from.get(other) == came_from[seed] for other in drawn[board]) if seed in came_from else 0

    for one in range(len(pot)):
        if not reunions(one, pot[one]):
            continue
        for _, other in sorted((abs(other - one), other) for other in range(len(pot))):
            if reunions(one, pot[other]) + reunions(other, pot[one]) < sum(
                reunions(at, pot[at]) for at in (one, other)
            ):
                pot[one], pot[other] = pot[other], pot[one]
                break
