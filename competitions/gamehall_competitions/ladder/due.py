"""How many games each standing version is still due."""

import math
from typing import NamedTuple

import numpy as np

from gamehall_competitions.ladder.games import Ints, Mask
from gamehall_competitions.ladder.pool import Pool


class Quota(NamedTuple):
    seats: int
    games: int
    games_per_mark: int


class Due(NamedTuple):
    """The arrays have a column for each person."""

    is_closing: Mask
    """Whether what it is due are closing games."""
    in_all: Ints
    against_marks: Ints
    """A row for each mark. These count towards `in_all` too."""
    is_done: Mask
    games_to_play: int
    """An estimate, since one game can serve all its seats. It is 0 only if nothing is due."""


def due_of(season: Pool, closing: Pool, people: Ints, marks: Ints, is_closing: Mask, quota: Quota) -> Due:
    def lacking(pool: Pool, games: int, per_mark: int) -> Ints:
        """A row for all games, and then one for each mark."""
        played = np.array([pool.games[people], *(pool.pairs.meetings(mark, people) for mark in marks.tolist())])
        due: Ints = np.maximum(0, np.array([games] + [per_mark] * len(marks))[:, None] - played)
        return due

    games = quota.games if len(people) + len(marks) > 1 else 0
    per_mark = math.ceil(quota.games_per_mark / quota.seats) * quota.seats
    due = np.where(
        is_closing, lacking(closing, games + len(marks) * per_mark, per_mark), lacking(season, games, quota.seats)
    )
    in_all, against_marks = due[0], due[1:]
    with_marks = against_marks.sum(axis=0)
    others = np.maximum(0, in_all - with_marks)
    to_play = max(against_marks.max(initial=0), with_marks.sum() / (quota.seats - 1))
    to_play += max(others.max(initial=0), others.sum() / quota.seats)
    return Due(is_closing, in_all, against_marks, in_all + with_marks == 0, math.ceil(to_play))
