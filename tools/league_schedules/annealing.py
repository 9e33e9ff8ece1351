"""Simulated annealing of base rounds, compiled by Numba.

Pairs of positions that the turns and the symmetry map onto each other form an orbit, and all meet equally often. So it
is enough to tally the base rounds' pairs by orbit. The energy is how far the tallies lie outside their bounds, plus how
unevenly the house players are met. A move swaps two positions, and likewise their images under the symmetry.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int64]

COOLING = 0.5
"""The share of its temperature that a run loses from start to end."""


@njit(cache=True)
def pair_orbits(turn: Ints, symmetry: Ints) -> Ints:
    """The number of each pair's orbit, from 0, in a matrix with -1 on its diagonal."""
    orbit_of, orbits = np.full((len(turn), len(turn)), -1), 0
    for first in range(len(turn)):
        for second in range(first):
            if orbit_of[first, second] < 0:
                reached = [(first, second)]
                while reached:
                    one, other = reached.pop()
                    if orbit_of[one, other] < 0:
                        orbit_of[one, other] = orbit_of[other, one] = orbits
                        reached.append((turn[one], turn[other]))
                        reached.append((symmetry[one], symmetry[other]))
                orbits += 1
    return orbit_of


@njit(cache=True)
def anneal(
    rounds: Ints,
    weights: Ints,
    symmetry: Ints,
    order: int,
    orbit_of: Ints,
    least: Ints,
    most: Ints,
    meetings_per_tally: NDArray[np.float64],
    house_orbits: Ints,
    moves: int,
    temperature: float,
    seed: int,
) -> float:
    """Changes `rounds`, and stops if the energy is 0. Returns the lowest that it reached.

    Of the tables that the symmetry maps onto each other, one has the weight of all, and the others have none.
    `house_orbits` has a row for each entrant, with the orbit of its pair with each house player.
    """
    np.random.seed(seed)
    bases, tables, seats = rounds.shape
    positions = tables * seats
    tally = np.zeros(len(least), np.int64)
    table_of, seat_of = np.empty((bases, positions), np.int64), np.empty((bases, positions), np.int64)
    for base, table, seat in np.ndindex(rounds.shape):
        position = rounds[base, table, seat]
        table_of[base, position], seat_of[base, position] = table, seat
        for other in rounds[base, table, :seat]:
            tally[orbit_of[position, other]] += weights[table]

    def add(orbit: int, amount: int) -> int:
        before, low, high = tally[orbit], least[orbit], most[orbit]
        tally[orbit] = after = before + amount
        return max(low - after, after - high, 0) - max(low - before, before - high, 0)

    def put(base: int, table: int, seat: int, position: int) -> int:
        change, leaver, weight = 0, rounds[base, table, seat], weights[table]
        if weight:
            for other_seat in range(seats):
                if other_seat != seat:
                    other = rounds[base, table, other_seat]
                    change += add(orbit_of[leaver, other], -weight) + add(orbit_of[position, other], weight)
        rounds[base, table, seat] = position
        table_of[base, position], seat_of[base, position] = table, seat
        return change

    def swap(base: int, one: int, other: int) -> int:
        change = 0
        for _ in range(1 if symmetry[one] == one else order):
            table, seat = table_of[base, one], seat_of[base, one]
            if table != table_of[base, other]:
                change += put(base, table_of[base, other], seat_of[base, other], one) + put(base, table, seat, other)
            one, other = symmetry[one], symmetry[other]
        return change

    def in_one_cycle(one: int, other: int) -> bool:
        found = False
        for _ in range(order):
            one = symmetry[one]
            found |= one == other
        return found

    outside = np.maximum(np.maximum(least - tally, tally - most), 0).sum()
    lowest = energy = outside / order + _unevenness(tally, meetings_per_tally, house_orbits)
    for move in range(moves):
        base, pair = divmod(int(np.random.random() * bases * positions**2), positions**2)
        one, other = divmod(pair, positions)
        if table_of[base, one] == table_of[base, other] or (symmetry[one] == one) != (symmetry[other] == other):
            continue
        if in_one_cycle(one, other):
            continue
        allowed = energy - temperature * (1 - COOLING * move / moves) * np.log(1 - np.random.random())
        change = swap(base, one, other)
        new_energy = (outside + change) / order
        if new_energy <= allowed:
            new_energy += _unevenness(tally, meetings_per_tally, house_orbits)
        if new_energy > allowed:
            swap(base, one, other)
            continue
        outside, energy, lowest = outside + change, new_energy, min(lowest, new_energy)
        if not energy:
            break
    return float(lowest)


@njit(cache=True)
def _unevenness(tally: Ints, meetings_per_tally: NDArray[np.float64], house_orbits: Ints) -> float:
    """How far the entrants' meetings with house players lie outside the two whole numbers around their mean."""
    if not house_orbits.size:
        return 0.0
    totals = np.zeros(len(house_orbits))
    for entrant, house in np.ndindex(house_orbits.shape):
        orbit = house_orbits[entrant, house]
        totals[entrant] += np.rint(tally[orbit] * meetings_per_tally[orbit])
    low, excess = np.floor(totals.mean()), 0.0
    for total in totals:
        excess += max(low - total, total - low - 1, 0)
    return excess / 2
