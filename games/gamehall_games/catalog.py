"""Finds the installed games.

A game is an entry point of the group `gamehall.games`. A *family* is one of `gamehall.families`: a function that gives
the rules of FAMILY.NAME for a NAME, or raises `GameFault` with the reason. It is imported only for such a name.
"""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from gamehall_games.contract import GameFault
from gamehall_games.game import Game
from gamehall_proto.seats import MAX_SEATS


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gamehall.games")}


@cache
def _families() -> Mapping[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gamehall.families")}


def game_names() -> list[str]:
    """The name of every installed game that is in no family. Imports none of them."""
    return sorted(_entry_points())


def is_in_family(name: str) -> bool:
    """Whether a family is to be asked for this game. It may yet refuse."""
    family, dot, _ = name.partition(".")
    return bool(dot) and family in _families() and name not in _entry_points()


def find_game(text: str) -> str:
    """The name of the game that a user means, in any letter case. Raises `GameFault` if there is none."""
    for name in (text, *game_names()):
        if name in _entry_points() and name.lower() in (text.lower(), text.lower().replace("-", "_")):
            return name
    if not is_in_family(name := text.lower()):
        known = [*game_names(), *(f"{family}.NAME" for family in sorted(_families()))]
        raise GameFault(f"there is no game called {text!r}, only {', '.join(known)}")
    load_game(name)
    return name


def plug_in_names() -> list[str]:
    """The installed games that did not come with Gamehall."""
    return [name for name in _entry_points() if not is_built_in(name)]


@cache
def is_built_in(name: str) -> bool:
    entry = _entry_points().get(name)
    return bool(entry and entry.dist and entry.dist.name == "gamehall")


def load_game(name: str) -> type[Game]:
    """The rules of the named game. Raises `KeyError` if it is not installed, and `GameFault` if it is unusable."""
    family, _, member = name.partition(".")
    entry = _families()[family] if is_in_family(name) else _entry_points()[name]
    try:
        rules = entry.load()(member) if is_in_family(name) else entry.load()
    except GameFault as refusal:
        raise GameFault(f"{name} cannot be played: {refusal}") from None
    except (Exception, SystemExit) as error:
        raise GameFault(f"importing {entry.value} raises {error!r}") from error
    if not (isinstance(rules, type) and issubclass(rules, Game)):
        raise GameFault(f"{entry.value} is not a subclass of Game")
    if not 1 <= rules.min_seats <= rules.max_seats <= min(MAX_SEATS, len(rules.seat_names)):
        raise GameFault(f"{entry.value} needs 1 <= min_seats <= max_seats <= {MAX_SEATS}, and a name for each seat")
    return rules
