"""What a click or a key does. One that fails its condition does nothing."""

from typing import Final

from gamehall_games.battle.field import BASE_RATE, NOBODY, WHOLE_BASE, Field
from gamehall_games.battle.grid import MIDDLE, NOWHERE

BUILD_COST: Final = 900
SCUTTLE_COST: Final = 500


def obey(field: Field, slot: int, key: str, cell: int, direction: int) -> None:
    """`key` is in lower case, and empty for a click."""
    if key == "a":
        _attack(field, slot, cell)
    elif field.owner[cell] != slot:
        return
    elif key == "z" or (not key and direction == MIDDLE):
        field.vectors[cell] = 0
    elif not key:
        can_set = field.troops[slot, cell] and field.grid.neighbours[cell][direction] != NOWHERE
        if can_set or field.vectors[cell] >> direction & 1:
            field.vectors[cell] ^= 1 << direction
    elif key in "0123456789":
        field.reserve[cell] = int(key)
    elif key == "b" and field.parts[cell] < WHOLE_BASE and _pay(field, slot, cell, BUILD_COST):
        field.parts[cell] += 1
        field.rate[cell] = field.rate[cell] or BASE_RATE
    elif key == "s" and field.parts[cell] and _pay(field, slot, cell, SCUTTLE_COST):
        field.parts[cell] -= 1
        field.rate[cell] *= field.parts[cell] > 0


def _attack(field: Field, slot: int, cell: int) -> None:
    if field.owner[cell] not in (slot, NOBODY) or field.troops[:, cell].sum() > field.troops[slot, cell]:
        for direction, neighbour in enumerate(field.grid.neighbours[cell]):
            if neighbour != NOWHERE and field.holds(slot, neighbour):
                field.vectors[neighbour] = 1 << (direction + 3) % 6


def _pay(field: Field, slot: int, cell: int, cost: int) -> bool:
    can_pay = field.holds(slot, cell) and field.troops[slot, cell] > cost
    field.troops[slot, cell] -= cost * can_pay
    return bool(can_pay)
