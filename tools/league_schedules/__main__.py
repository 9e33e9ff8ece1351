"""Searches for the schedules of leagues at tables, and stores each that is better than the one on file.

    pip install numba
    python -m tools.league_schedules SEATS FIRST_FIELD LAST_FIELD [--passes N] [--good-enough RATIO] [--seed N]

Every way to look for a field's schedule gets a short run. Each further pass gives longer runs to fewer of them: those
that came nearest. A league that is under way must not have its schedule changed, so say in the changelog which fields
have a new one.
"""

import json
from dataclasses import asdict
from itertools import groupby
from math import ceil, inf
from random import Random

import click

from gamehall_competitions.formats.tables.schedule import FOLDER, Schedule, stored
from tools.league_schedules.attempts import Attempt, attempts
from tools.league_schedules.quality import Field, cost_of, with_house_players, with_varied_neighbours

FIRST_MOVES_PER_ORBIT = 12
SECOND_PASS_ATTEMPTS = 48
STALL_PENALTY = 3


class Search:
    def __init__(self, seats: int, good_enough: float, random: Random) -> None:
        self._seats = seats
        self._good_enough = good_enough
        self._random = random
        self._best = dict(stored(seats))
        self._costs = {size: cost_of(Field(seats, size), schedule) for size, schedule in self._best.items()}

    def is_done(self, field: Field) -> bool:
        return self._cost(field) <= self._good_enough * field.fewest_rounds

    def improve(self, field: Field, passes: int) -> None:
        """Long schedules are many, and are only worth looking for if no short one is found."""
        ways = sorted(attempts(field), key=lambda way: (way.orbits, way.cost))
        for _, alike in groupby(sorted(ways, key=_length_class), _length_class):
            self._try(field, list(alike), passes)

    def _try(self, field: Field, ways: list[Attempt], passes: int) -> None:
        for pass_ in range(passes):
            runs = max(2, SECOND_PASS_ATTEMPTS >> pass_ - 1) if pass_ else len(ways)
            for way in ways:
                if runs and way.cost < self._cost(field) and not self.is_done(field):
                    runs -= 1
                    if found := way.run(FIRST_MOVES_PER_ORBIT * 4**pass_, self._random):
                        self._share(field, found)
            ways.sort(key=lambda way: way.energy + STALL_PENALTY * way.stalls)

    def save(self) -> None:
        compact = {size: json.dumps(asdict(each), separators=(",", ":")) for size, each in self._best.items()}
        lines = ",\n".join(f'"{size}":{compact[size]}' for size in sorted(compact))
        (FOLDER / f"{self._seats}.json").write_text(f"{{\n{lines}\n}}\n")

    def _cost(self, field: Field) -> float:
        return self._costs.get(field.entrants, inf)

    def _share(self, field: Field, schedule: Schedule) -> None:
        """It may suit the other fields with as many slots too."""
        if field.is_tailored:
            self._offer(field, schedule)
        for house in range(field.seats):
            other = Field(field.seats, field.slots - house)
            if other.is_tailored or not house:
                self._offer(other, with_house_players(schedule, house if other.is_tailored else field.seats - 1))

    def _offer(self, field: Field, schedule: Schedule) -> None:
        if (cost := cost_of(field, schedule)) < self._cost(field):
            self._best[field.entrants], self._costs[field.entrants] = with_varied_neighbours(schedule), cost


def _length_class(way: Attempt) -> int:
    return max(2, ceil(way.bases * way.shape.turns / way.field.fewest_rounds - 0.1))


@click.command()
@click.argument("seats", type=click.IntRange(3, 6))
@click.argument("first_field", type=int)
@click.argument("last_field", type=int)
@click.option("--passes", default=4, help="Each takes twice as long as the one before.")
@click.option("--good-enough", default=1.0, help="Leave a field that costs at most this times its fewest rounds.")
@click.option("--seed", default=0)
def main(seats: int, first_field: int, last_field: int, passes: int, good_enough: float, seed: int) -> None:
    search = Search(seats, good_enough, Random(seed))
    for entrants in range(last_field, max(first_field - 1, seats), -1):
        field = Field(seats, entrants)
        if (field.is_tailored or entrants == field.slots) and not search.is_done(field):
            search.improve(field, passes)
            search.save()


if __name__ == "__main__":
    main()
