"""Who meets whom in each round. A format deals in slots, and knows nothing of who holds them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int | None]


def power_of_two(slots: int) -> int:
    """The smallest that is no less, and at least 2."""
    return max(2, 1 << (slots - 1).bit_length())


def league_rounds(slots: int) -> int:
    return slots - 1 + slots % 2


def league_round(slots: int, number: int) -> list[Pair]:
    """The circle method. Nobody has the first seat more than once more often than the second."""
    circle, pivot = league_rounds(slots), number - 1
    pairs: list[Pair] = [(pivot, None) if slots % 2 else (pivot, circle) if pivot % 2 else (circle, pivot)]
    for step in range(1, (circle + 1) // 2):
        ahead, behind = (pivot + step) % circle, (pivot - step) % circle
        pairs.append((ahead, behind) if step % 2 else (behind, ahead))
    return pairs


def cup_rounds(slots: int) -> int:
    return int(math.log2(power_of_two(slots)))


def cup_draw(slots: int) -> list[Pair]:
    """The first round, seeded so that the first slots get the byes and meet last."""
    order = [0]
    while len(order) < power_of_two(slots):
        order = [slot for seed in order for slot in (seed, 2 * len(order) - 1 - seed)]
    return [(high, low if low < slots else None) for high, low in zip(order[::2], order[1::2], strict=True)]


def most_swiss_rounds(slots: int) -> int:
    """While each has met fewer than half of the others, a round without a repeat exists (Dirac's theorem)."""
    return league_rounds(slots) if slots <= 4 else (slots + 1) // 2


def swiss_round(points: Mapping[int, float], earlier: Sequence[Pair]) -> list[Pair]:
    """Pair the slots in `points`, as near in points as can be. A pair or a bye repeats only if it must.

    Among equals, the top half meets the bottom half, and those due opposite seats are preferred.
    """
    # It brings NumPy with it, which a hall without a Swiss need not load.
    import rustworkx

    order: list[int | None] = [*sorted(points, key=lambda slot: (-points[slot], slot)), *[None] * (len(points) % 2)]
    score = [min(points.values()) - 1 if slot is None else points[slot] for slot in order]
    met, balance, group = {frozenset(pair) for pair in earlier}, seat_balance(earlier), Counter(score)
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(order)
    for a, b in combinations(range(len(order)), 2):
        cost = 10**15 * (frozenset((order[a], order[b])) in met) + 10**6 * int(2 * (score[a] - score[b])) ** 2
        cost += 10**3 * (balance[order[a]] * balance[order[b]] > 0) + abs(b - a - group[score[a]] // 2)
        graph.add_edge(a, b, 10**17 - cost)
    pairs = sorted(sorted(pair) for pair in rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))
    return [(first, order[b]) for a, b in pairs if (first := order[a]) is not None]


def seat_balance(pairs: Sequence[Pair]) -> Counter[int | None]:
    """How much more often each slot has had the first seat than the second."""
    balance: Counter[int | None] = Counter()
    for first, second in pairs:
        if second is not None:
            balance[first] += 1
            balance[second] -= 1
    return balance


def balanced(pairs: Sequence[Pair], earlier: Sequence[Pair]) -> list[Pair]:
    """The same pairs, with the first seat for whoever has had it less. Between equals it goes by turns."""
    balance = seat_balance(earlier)
    return [
        (second, first)
        if second is not None and (balance[first], board % 2) > (balance[second], 0)
        else (first, second)
        for board, (first, second) in enumerate(pairs)
    ]
