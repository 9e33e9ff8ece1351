"""Finds the installed games."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from gamehall_games.game import Game


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gamehall.games")}


def game_names() -> list[str]:
    """The name of every installed game. Imports none of them."""
    return sorted(_entry_points())


def load_game(name: str) -> type[Game]:
    """The rules of the named game. Raises `KeyError` if it is not installed."""
    rules: type[Game] = _entry_points()[name].load()
    return rules
