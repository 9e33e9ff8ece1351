"""What a new game may be called. Its name is also that of a module, a section of the settings and a house player."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from gamehall_bus.config.settings import Settings
from gamehall_clients.sdk.dial import ClientError
from gamehall_games.catalog import game_names, is_in_family
from gamehall_proto.names import MAX_NAME_CHARACTERS

MAX_CHARACTERS: Final = MAX_NAME_CHARACTERS - len("-random")
_SPELLING: Final = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")


def new_game_name(typed: str) -> str:
    """With `_` for each `-`, which neither a module nor a setting can have. Raises `ClientError`."""
    name = typed.replace("-", "_")
    if objection := _misspelling(name) or _clash(name):
        raise ClientError(f"a game cannot be called {typed!r:.60}: {objection}")
    return name


def _misspelling(name: str) -> str:
    if len(name) > MAX_CHARACTERS:
        return f"a name has at most {MAX_CHARACTERS} characters, so that its house player can be called NAME-random"
    if _SPELLING.fullmatch(name):
        return ""
    rule = "a name starts with a letter, and has only a to z and digits, with one - or _ between words"
    if "/" in name:
        return f"{rule}; give a path with --folder"
    nearest = "_".join(re.findall(r"[^\W_]+", name.lower()))
    return f"{rule}; try {nearest}" if _SPELLING.fullmatch(nearest) and not _clash(nearest) else rule


def _clash(name: str) -> str:
    if twin := next((game for game in game_names() if game.lower().replace("-", "_") == name), None):
        return f"the game {twin} is installed already"
    if is_in_family(f"{name}.game"):
        return "that is the name of a family of games"
    if keyword.iskeyword(name):
        return "that is a keyword of Python, so its package could not be imported"
    if name in sys.stdlib_module_names:
        return f"its package would clash with {name} in Python's standard library"
    if _is_installed(name):
        return f"its package would clash with the installed module {name}"
    if name in Settings.model_fields:
        return "the hall has a setting of that name, and a game's options are settings under the game's name"
    return ""


def _is_installed(module: str) -> bool:
    """Under `python -m`, any folder here would pass for a package, and so would the empty one made for the game."""
    spec = find_spec(module)
    return spec is not None and not (
        spec.origin is None and list(spec.submodule_search_locations or ()) == [str(Path.cwd() / module)]
    )
