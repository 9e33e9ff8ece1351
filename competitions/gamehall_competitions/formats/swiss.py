"""A Swiss: those nearest in points meet.

A round is one matching of least cost. No pair meets twice and nobody has two byes, so those are ruled out. Each
of these aims outweighs all that follow it:

1. Nobody gets one seat three times running, or three times more often than the other.
2. The bye goes to the lowest, by points and then by seed.
3. Opponents are near in points.
4. Opponents are due opposite seats.
5. Among equals, the top half meets the bottom half.
"""

from collections import Counter
from itertools import combinations
from typing import Final

from gamehall_competitions.formats.cup import Cup
from gamehall_competitions.formats.format import Format
from gamehall_competitions.formats.league import League
from gamehall_competitions.formats.seats import Seats
from gamehall_proto.errors import HallError
from gamehall_proto.tournament import Pair, Spec

# Each is more than all the lesser costs can add up to in the largest field.
_SEAT_BREACH: Final = 10**23
_BYE_PLACE: Final = 10**20
_POINTS_APART: Final = 10**8
_SAME_SEAT_DUE: Final = 10**5


class Swiss(Format):
    summary = "those nearest in points meet"
    layout = "by_round"
    takes_rounds = True
    scores_byes = True
    tie_breaks = ("buchholz", "sonneborn_berger", "wins")

    @classmethod
    def rounds(cls, spec: Spec, slots: int) -> int:
        # While each has met fewer than half of the others, a round without a repeat exists (Dirac's theorem).
        most = League.rounds(spec, slots) if slots <= 4 else (slots + 1) // 2
        if (rounds := spec.rounds or Cup.rounds(spec, slots)) > most:
            raise HallError("bad_request", f"a Swiss of {slots} can be sure to pair only {most} rounds; play a league")
        return rounds

    def pair(self, round_: int) -> list[Pair]:
        points, seats = self._points(), Seats(self.state.matches.values())
        order = sorted(points, key=lambda slot: (-points[slot], slot))
        places = _cheapest_matching(len(order) + len(order) % 2, self._costs(order, points, seats))
        if len(order) < 2 or 2 * len(places) < len(order):
            return []
        games = [(order[a], order[b]) for a, b in places if b < len(order)]
        byes = [(order[a], None) for a, b in places if b == len(order)]
        return [*(seats.order(*game, board) for board, game in enumerate(games)), *byes]

    def why_closed(self) -> str:
        return "the last round is already paired" if self.state.head.round == self.state.head.rounds else ""

    def _costs(self, order: list[int], points: dict[int, float], seats: Seats) -> dict[tuple[int, int], int]:
        """For each two places in `order` that may meet. The bye is the place after the last."""
        met = {pair for match in self.state.matches.values() for pair in (match.slots, match.slots[::-1])}
        equals = Counter(points.values())
        costs = {}
        for (a, high), (b, low) in combinations(enumerate(order), 2):
            if (high, low) not in met:
                costs[a, b] = (
                    _SEAT_BREACH * seats.breaches(high, low)
                    + _POINTS_APART * int(2 * (points[high] - points[low])) ** 2
                    + _SAME_SEAT_DUE * seats.are_due_the_same(high, low)
                    + abs(b - a - equals[points[high]] // 2)
                )
        if (bye := len(order)) % 2:
            costs |= {(a, bye): _BYE_PLACE * (bye - a) for a, slot in enumerate(order) if (slot, None) not in met}
        return costs

    def _points(self) -> dict[int, float]:
        """Of the slots that are still to be paired."""
        head = self.state.head
        totals = dict.fromkeys(range(self.state.slots), 0.0)
        for match in self.state.matches.values():
            scores = match.points() if match.bouts else (head.spec.games_per_pairing,)
            for slot, score in zip(match.sides, scores, strict=True):
                totals[slot] += score
        withdrawn = {entrant.slot for entrant in head.entrants if entrant.withdrawn}
        return {slot: total for slot, total in totals.items() if slot not in withdrawn}


def _cheapest_matching(places: int, costs: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    """Of those with the most pairs. Each pair is in order, and so is the list."""
    # It brings NumPy with it, which a hall without a Swiss need not load.
    import rustworkx

    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(places))
    ceiling = 1 + max(costs.values(), default=0)
    graph.add_edges_from([(a, b, ceiling - cost) for (a, b), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)
