"""Battle's field, set up by hand."""

import numpy as np

from gamehall_games.battle.field import Field
from gamehall_games.battle.grid import grid_of

GRID = grid_of(32, 24)
TARGET = 10 * 32 + 10


def flat_field(target_level=0):
    level = np.zeros(GRID.cells, int)
    level[TARGET] = target_level
    return Field(GRID, level)


def station(field, slot, cell, troops, vectors=0):
    field.owner[cell], field.troops[slot, cell], field.vectors[cell] = slot, troops, vectors
