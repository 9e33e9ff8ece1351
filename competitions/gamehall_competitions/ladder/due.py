"""How many games each standing version is still due."""

import math
from typing import NamedTuple

import numpy as np

from gamehall_competitions.ladder.games import Ints
from gamehall_competitions.ladder.tally import Tally


class Quota(NamedTuple):
    seats: int
    games: int
    games_per_mark: int


class Due(NamedTuple):
    """The arrays have a column for each person. One game may count in each of the first three."""

    in_all: Ints
    among_standing: Ints
    against_marks: Ints
    """A row for each mark."""
    most: Ints
    """How many games would settle all three, if each had one opponent."""
    games_to_play: int
    """An estimate, since one game can serve all its seats. It is 0 only if nothing is due."""


def due_of(tally: Tally, people: Ints, marks: Ints, quota: Quota, is_closed: bool) -> Due:
    games = quota.games if len(people) + len(marks) > 1 else 0
    per_mark = quota.games_per_mark if is_closed else quota.seats
    met = np.array([tally.pairs.meetings(mark, people) for mark in marks.tolist()], np.int64)
    in_all = np.maximum(0, games - tally.games[people])
    among_standing = np.maximum(0, games * is_closed - tally.games_among_standing[people])
    against_marks = np.maximum(0, per_mark - met.reshape(len(marks), len(people)))

    with_marks = against_marks.sum(axis=0)
    most = np.maximum(in_all, among_standing + with_marks)
    others = most - with_marks
    to_play = max(against_marks.max(initial=0), with_marks.sum() / (quota.seats - 1))
    to_play += max(others.max(initial=0), others.sum() / quota.seats)
    return Due(in_all, among_standing, against_marks, most, math.ceil(to_play))
