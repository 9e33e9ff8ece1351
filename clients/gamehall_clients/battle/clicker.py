"""The player to beat."""

from random import Random
from typing import Any

from gamehall_clients.battle.survey import OWNER
from gamehall_games.battle.grid import grid_of


def click_randomly(rng: Random, seat: int, view: Any) -> list[Any]:
    """One click, at any edge of any of its own cells."""
    slot, grid = view["slots"][seat], grid_of(view["width"], view["height"])
    own = [cell[0] for cell in view["cells"] if cell[OWNER] == slot]
    return [["mouse", *grid.point(rng.choice(own), rng.randrange(6))]] if own else []
