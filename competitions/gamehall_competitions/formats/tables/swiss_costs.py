"""What it costs for two players to share a table in the next round of a Swiss.

Each of these aims outweighs all that follow it:

1. Entrants do not meet again. If some must, they are those who have met least.
2. House players sit with those who have met them least.
3. Those at a table are near in points. A house player counts as level with the last entrant.
"""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from gamehall_competitions.results import Results
from gamehall_competitions.state import TournamentState

# Each is more than all the lesser costs can add up to in the largest and longest Swiss.
REPEAT: Final = 10**16
_HOUSE_AGAIN: Final = 10**12


def order_and_costs(
    state: TournamentState, field: list[int], fillers: list[int]
) -> tuple[list[int], NDArray[np.int64]]:
    """The slots, best first and the fillers last, and the cost for each two places in that order."""
    half_points, meetings = _half_points(state), _meetings(state)
    field = sorted(field, key=lambda slot: (-half_points[slot], slot))
    levels = half_points[field + field[-1:] * len(fillers)]
    costs = (levels[:, None] - levels) ** 2
    house = [entrant.slot for entrant in state.head.entrants if entrant.house]
    with_house, entrants = meetings[np.ix_(field, house)].sum(axis=1), len(field)
    costs[:entrants, :entrants] += REPEAT * meetings[np.ix_(field, field)]
    costs[:entrants, entrants:] += _HOUSE_AGAIN * with_house[:, None]
    costs[entrants:, :entrants] += _HOUSE_AGAIN * with_house
    return field + fillers, costs


def _half_points(state: TournamentState) -> NDArray[np.int64]:
    """By slot."""
    results, half_points = Results(state), np.zeros(state.slots, np.int64)
    half_points[[entrant.slot for entrant in state.head.entrants]] = results.totals(2 * results.points)
    return half_points


def _meetings(state: TournamentState) -> NDArray[np.int64]:
    """For each two slots, how many tables they have shared."""
    tables = np.array([match.slots for match in state.matches.values()])
    meetings = np.zeros((state.slots, state.slots), np.int64)
    np.add.at(meetings, (tables[:, :, None], tables[:, None, :]), 1)
    np.fill_diagonal(meetings, 0)
    return meetings
