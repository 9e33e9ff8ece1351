"""The ways to look for one field's schedule: a shape, a number of base rounds, and bounds on the meetings."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, comb, floor, inf
from random import Random

import numpy as np

from gamehall_competitions.formats.tables.schedule import Schedule, turned
from gamehall_proto.tournament import MAX_GAMES
from tools.league_schedules.annealing import anneal, pair_orbits
from tools.league_schedules.quality import Field, cost
from tools.league_schedules.shapes import Shape, shapes

MAX_ORBITS = {3: 800, 4: 400, 5: 250, 6: 200}
"""By seats. With more, the annealing does not get all pairs within 1 of each other."""
TEMPERATURES = (0.3, 0.6)
EXACT_TEMPERATURE = 0.8
"""With no room between the bounds, every move costs more energy."""


@dataclass
class Attempt:
    field: Field
    shape: Shape
    bases: int
    least: int
    most: int
    covers_house: bool
    """The bounds hold for the house players' slots too."""
    energy: float = inf
    """The lowest that any of its runs has reached."""
    stalls: int = 0
    """How many runs got no lower than an earlier one. Many shapes come near but allow no schedule."""

    @property
    def cost(self) -> float:
        """That of the schedule that it looks for."""
        return cost(self.field, self.bases * self.shape.turns, self.most - self.least, 0, self.covers_house)

    @property
    def orbits(self) -> int:
        """Roughly."""
        return 1 + comb(self.field.slots, 2) // (self.shape.turns * self.shape.order)

    def run(self, moves_per_orbit: int, random: Random) -> Schedule | None:
        shape, slots, entrants = self.shape, self.field.slots, self.field.entrants
        symmetry = np.array(shape.symmetry)
        orbit_of = pair_orbits(np.array(turned(shape.circles, 1)), symmetry)
        meetings_per_tally = 2 * shape.turns / np.bincount(orbit_of[orbit_of >= 0])
        least, most = np.zeros(len(meetings_per_tally)), np.full(len(meetings_per_tally), float(MAX_GAMES))
        if self.covers_house:
            house = random.sample(range(slots), slots - entrants)
            least[:], most[:] = self.least, self.most
        else:
            house = list(range(entrants, slots))
            least[orbit_of[entrants, :entrants]] = 1
            among_entrants = orbit_of[np.tril_indices(entrants, -1)]
            least[among_entrants], most[among_entrants] = self.least, self.most
        rounds = np.array([self._random_round(random) for _ in range(self.bases)])
        energy = anneal(
            rounds,
            self._weights(),
            symmetry,
            shape.order,
            orbit_of,
            np.ceil(least / meetings_per_tally - 1e-6).astype(np.int64),
            np.floor(most / meetings_per_tally + 1e-6).astype(np.int64),
            meetings_per_tally,
            np.unique(np.sort(np.delete(orbit_of, house, axis=0)[:, house]), axis=0).copy(),
            moves_per_orbit * self.orbits,
            EXACT_TEMPERATURE if self.least == self.most else random.uniform(*TEMPERATURES),
            random.getrandbits(32),
        )
        self.energy, self.stalls = min(energy, self.energy), self.stalls + (energy >= self.energy)
        return None if energy else Schedule(shape.circles, shape.turns, house, rounds.tolist())

    @property
    def _fixed_tables(self) -> int:
        count = self.shape.fixed_tables(self.field.seats)
        assert count is not None, "`shapes` gives no other"
        return count

    def _weights(self) -> np.ndarray:
        seats, order = self.field.seats, self.shape.order
        fixed = self._fixed_tables
        return np.array([1] * fixed + ([order] + [0] * (order - 1)) * ((self.field.slots // seats - fixed) // order))

    def _random_round(self, random: Random) -> list[list[int]]:
        """First the tables that the symmetry fixes, and then each other table followed by its images."""
        seats, order, symmetry = self.field.seats, self.shape.order, self.shape.symmetry
        cycles, fixed, seen = [], [], set()
        for position in random.sample(range(len(symmetry)), len(symmetry)):
            if order > 1 and symmetry[position] == position:
                fixed.append(position)
            elif position not in seen:
                cycles.append([position] + [position := symmetry[position] for _ in range(order - 1)])
                seen.update(cycles[-1])
        tables = [[fixed.pop() for _ in range(seats % order)] for _ in range(self._fixed_tables)]
        for table in tables * (seats // order):
            table += [fixed.pop() for _ in range(order)] if fixed else cycles.pop()
        for first in range(0, len(cycles), seats):
            tables += map(list, zip(*cycles[first : first + seats], strict=True))
        return tables


def attempts(field: Field) -> Iterator[Attempt]:
    house = field.slots - field.entrants
    longest = min(max(field.slots + 2, 24), MAX_GAMES // field.slots)
    for apart in {0, house}:
        for shape in shapes(field.slots, apart, field.seats):
            for bases in range(1, longest // shape.turns + 1):
                for least, most in _bounds(field, bases * shape.turns, apart):
                    attempt = Attempt(field, shape, bases, least, most, covers_house=not apart)
                    if attempt.orbits <= (MAX_ORBITS[field.seats] if field.is_tailored else 3 * field.slots):
                        yield attempt


def _bounds(field: Field, rounds: int, apart: int) -> list[tuple[int, int]]:
    """The fewest and most meetings of a pair that so many rounds may allow, if the last `apart` slots do not count."""
    tables, counted = field.slots // field.seats, field.slots - apart
    spread_out = sum(comb((counted + table) // tables, 2) for table in range(tables))
    together = (tables - 1) * comb(field.seats, 2) + comb(field.seats - apart, 2)
    lowest, highest = (rounds * pairs / comb(counted, 2) for pairs in (spread_out, together))
    bounds = {(floor(mean), ceil(mean)) for mean in (lowest, highest)}
    if not field.is_tailored and field.seats > 4 and 1 < lowest < 2:
        bounds.add((1, 3))
    return sorted(each for each in bounds if each[0] >= 1)
