"""Seats a round of a Swiss at tables by the results so far. Each of these aims outweighs all that follow it:

1. House players are spread evenly over the tables.
2. In the last round, those who have won every game meet, if one table can hold them.
3. Entrants do not meet again. If some must, they are those who have met least.
4. House players sit with those who have met them least.
5. Those at a table are near in points. A house player counts as level with the last entrant.

The first two fix some players' tables. The others are costs for each two players who share a table.
"""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from gamehall_competitions.formats.tables.cheapest_tables import cheapest_tables
from gamehall_competitions.state import TournamentState
from gamehall_proto.tournament import Slots

# Each is more than all the lesser costs can add up to in the largest and longest Swiss.
_REPEAT: Final = 10**16
_HOUSE_AGAIN: Final = 10**12


def seat_by_results(state: TournamentState, field: list[int], fillers: list[int]) -> list[Slots]:
    """`field` and `fillers` are the slots of the entrants and of the house players. The leader's table is first."""
    half_points = _half_points(state)
    field = sorted(field, key=lambda slot: (-half_points[slot], slot))
    order, levels = field + fillers, half_points[field + field[-1:] * len(fillers)]
    fixed, costs = _fixed_tables(state, levels, len(fillers)), _costs(state, levels, field)
    tables = cheapest_tables(costs, state.head.spec.seats, fixed, clash=_REPEAT)
    return [tuple(order[place] for place in table) for table in tables]


def _fixed_tables(state: TournamentState, levels: NDArray[np.int64], fillers: int) -> dict[int, int]:
    """By place in the order."""
    head, seats = state.head, state.head.spec.seats
    tables, entrants = len(levels) // seats, len(levels) - fillers
    fixed = {entrants + filler: filler % tables for filler in range(fillers)}
    unbeaten = int(np.sum(levels[:entrants] == 2 * (seats - 1) * head.spec.games_per_pairing * head.round))
    if head.round + 1 == head.rounds and 1 < unbeaten <= seats - fillers // tables:
        fixed |= dict.fromkeys(range(unbeaten), fillers % tables)
    return fixed


def _costs(state: TournamentState, levels: NDArray[np.int64], field: list[int]) -> NDArray[np.int64]:
    """For each two places in the order."""
    costs, meetings = (levels[:, None] - levels) ** 2, _meetings(state)
    house = [entrant.slot for entrant in state.head.entrants if entrant.house]
    with_house, entrants = meetings[np.ix_(field, house)].sum(axis=1), len(field)
    costs[:entrants, :entrants] += _REPEAT * meetings[np.ix_(field, field)]
    costs[:entrants, entrants:] += _HOUSE_AGAIN * with_house[:, None]
    costs[entrants:, :entrants] += _HOUSE_AGAIN * with_house
    return costs


def _half_points(state: TournamentState) -> NDArray[np.int64]:
    """By slot."""
    half_points = np.zeros(state.slots, np.int64)
    for match in state.matches.values():
        half_points[match.sides] += [round(2 * points) for points in match.points()]
    return half_points


def _meetings(state: TournamentState) -> NDArray[np.int64]:
    """For each two slots, how many tables they have shared."""
    tables = np.array([match.slots for match in state.matches.values()])
    meetings = np.zeros((state.slots, state.slots), np.int64)
    np.add.at(meetings, (tables[:, :, None], tables[:, None, :]), 1)
    np.fill_diagonal(meetings, 0)
    return meetings
