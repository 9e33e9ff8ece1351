"""The results of a long season on a large ladder, made up without playing or choosing them."""

import numpy as np
from numpy.typing import NDArray

from gamehall_competitions.ladder.fit import ELO
from gamehall_competitions.ladder.games import result_type

ENTRANTS = 500
VERSIONS_EACH = 20
GAMES = 1_000_000


def version_id(entrant: int, number: int) -> int:
    """`entrant` counts from 0, and `number` from 1."""
    return (number - 1) * ENTRANTS + entrant + 1


def made_up_results(seats: int) -> NDArray[np.void]:
    """A packed result for each game. Entrants improve from version to version, and meet their neighbours."""
    dice, sets = np.random.default_rng(seats), GAMES // seats + 1
    first_elo = np.sort(dice.normal(0, 200, ENTRANTS))
    elo = (first_elo + dice.normal(15, 40, (VERSIONS_EACH, ENTRANTS)).cumsum(axis=0)).ravel()
    gaps = dice.integers(1, ENTRANTS // (2 * seats), (sets, seats))
    entrants = (dice.integers(ENTRANTS, size=(sets, 1)) + gaps.cumsum(axis=1)) % ENTRANTS
    # Each entrant hands in its versions at times of its own.
    times = np.linspace(0, VERSIONS_EACH - 1, sets)[:, None] + dice.uniform(0.2, 0.8, ENTRANTS)[entrants]
    tables = times.astype(int) * ENTRANTS + entrants
    games = np.stack([np.roll(tables, turn, axis=1) for turn in range(seats)], axis=1).reshape(-1, seats)[:GAMES]
    results = np.zeros(len(games), result_type(seats))
    results["seats"]["version"] = games + 1
    results["seats"]["place"] = (-elo[games] / ELO - dice.gumbel(size=games.shape)).argsort().argsort() + 1
    return results
