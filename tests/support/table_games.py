"""A small game for three to six, and a way to host it in this process without installing it."""

from contextlib import contextmanager
from importlib.metadata import EntryPoint
from unittest.mock import patch

import pytest

from gamehall_games import Dice, Game, IllegalAction, Outcome, catalog


class Picks(Game):
    """Each in turn picks a number from 1 to 9, twice round the table, and scores their sum."""

    min_seats, max_seats = 3, 6

    def __init__(self, seats, options, seed):
        super().__init__(seats, options, seed)
        self.deal, self.picks = Dice(seed).below(10**9), []

    def apply(self, seat, action):
        if action not in self.legal_actions(seat):
            raise IllegalAction("pick 1 to 9")
        self.picks.append(action)
        self.to_act = (len(self.picks) % self.seats,)
        if len(self.picks) == 2 * self.seats:
            scores = [sum(self.picks[each :: self.seats]) for each in range(self.seats)]
            self.outcome = Outcome.by_score(scores, "highest_sum")

    def view(self, seat):
        return {"deal": None if seat is None else self.deal, "picks": list(self.picks)}

    def legal_actions(self, seat):
        return list(range(1, 10))


@contextmanager
def hosting_picks():
    entries = {**catalog._entry_points(), "picks": EntryPoint("picks", f"{__name__}:Picks", "gamehall.games")}
    with patch.object(catalog, "_entry_points", lambda: entries):
        yield


@pytest.fixture
def picks():
    with hosting_picks():
        yield
