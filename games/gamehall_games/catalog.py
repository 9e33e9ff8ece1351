"""Finds the installed games."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from gamehall_games.contract import GameFault
from gamehall_games.game import Game
from gamehall_proto.seats import MAX_SEATS


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gamehall.games")}


def game_names() -> list[str]:
    """The name of every installed game. Imports none of them."""
    return sorted(_entry_points())


def plug_in_names() -> list[str]:
    """The installed games that did not come with Gamehall."""
    return [name for name in _entry_points() if not is_built_in(name)]


@cache
def is_built_in(name: str) -> bool:
    entry = _entry_points().get(name)
    return bool(entry and entry.dist and entry.dist.name == "gamehall")


def load_game(name: str) -> type[Game]:
    """The rules of the named game. Raises `KeyError` if it is not installed, and `GameFault` if it is unusable."""
    entry = _entry_points()[name]
    try:
        rules = entry.load()
    except (Exception, SystemExit) as error:
        raise GameFault(f"importing {entry.value} raises {error!r}") from error
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise GameFault(f"{entry.value} is not a subclass of Game")
    if not 1 <= rules.min_seats <= rules.max_seats <= min(MAX_SEATS, len(rules.seat_names)):
        raise GameFault(f"{entry.value} needs 1 <= min_seats <= max_seats <= {MAX_SEATS}, and a name for each seat")
    return rules
