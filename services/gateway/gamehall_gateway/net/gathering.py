"""How long a busy worker lets its clients' input gather before it reads.

Waking a worker, and a batch to each of its referees, costs as much as several moves. Many slow games would each pay
that for one move, and many workers would fill their machine with it.
"""

from typing import Final

FROM_GAMES: Final = 2000
PER_GAME_S: Final = 2e-6
MAX_ALONE_S: Final = 0.02
WAKINGS_PER_S: Final = 250
"""Of all the workers of one pool together, once they are too many for `MAX_ALONE_S`."""
MAX_S: Final = 0.1


def gather_s(games: int, workers: int) -> float:
    """For a worker with so many games, in a pool of so many. No player's clock is charged for it."""
    if games < FROM_GAMES:
        return 0
    stretch = max(1, workers / WAKINGS_PER_S / MAX_ALONE_S)
    return min(min(games * PER_GAME_S, MAX_ALONE_S) * stretch, MAX_S)
