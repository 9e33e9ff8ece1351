"""Who sits with whom in each round of a league at tables.

This is the circle method, generalised. The positions stand in a few circles. A base round puts them at tables, and the
next round follows from it when every circle turns by one step. Two positions then meet as often as the base rounds
have pairs that lie the same way to each other, so a few good base rounds make a whole league even.

Finding them takes too long for the matchmaker. So `schedules/` has a file for each number of seats, with a line for
each field, which `tools/league_schedules` has searched for. A league that is under way reads its line again for every
round, and would lose its balance if a release changed that line.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

FOLDER: Final = Path(__file__).with_name("schedules")
MAX_TAILORED_FIELD: Final = 64
"""Larger fields that have the same number of slots share a schedule."""


@dataclass(frozen=True)
class Schedule:
    circles: list[int]
    """Their sizes. The positions are numbered from 0, circle after circle."""
    turns: int
    """How many rounds each base round gives."""
    last: list[int]
    """The positions of the last slots, which house players hold. The other slots take the other positions in order."""
    base_rounds: list[list[list[int]]]
    """Each has the positions at each table, in the order in which they sit."""

    @property
    def rounds(self) -> int:
        return len(self.base_rounds) * self.turns

    def tables(self, round_: int) -> list[tuple[int, ...]]:
        """The slots at each table of a round, which counts from 1."""
        base, steps = divmod(round_ - 1, self.turns)
        moved_to = turned(self.circles, steps)
        positions = [each for each in range(len(moved_to)) if each not in self.last] + self.last
        slot_at = {position: slot for slot, position in enumerate(positions)}
        return [tuple(slot_at[moved_to[position]] for position in table) for table in self.base_rounds[base]]


def turned(circles: list[int], steps: int) -> list[int]:
    """Where each position is after so many steps."""
    moved_to: list[int] = []
    for size in circles:
        first = len(moved_to)
        moved_to += [first + (index + steps) % size for index in range(size)]
    return moved_to


def schedule_for(seats: int, entrants: int) -> Schedule:
    if entrants <= seats:
        return Schedule(circles=[seats], turns=1, last=[], base_rounds=[[list(range(seats))]])
    return stored(seats)[entrants if entrants <= MAX_TAILORED_FIELD else entrants + -entrants % seats]


@cache
def stored(seats: int) -> dict[int, Schedule]:
    """By the size of the field."""
    fields = json.loads((FOLDER / f"{seats}.json").read_bytes())
    return {int(size): Schedule(**schedule) for size, schedule in fields.items()}
