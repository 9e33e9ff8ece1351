"""The files of a new game. The template is a working package, of a game called `my_game`."""

import re
from importlib.resources import files
from typing import Final

_TEMPLATE: Final = files(__package__) / "templates" / "game"
_FILES: Final = (
    "README.md",
    "pyproject.toml",
    "src/my_game/__init__.py",
    "src/my_game/rules.py",
    "src/my_game/board.js",
    "src/my_game/emblem.svg",
    "tests/test_my_game.py",
)


def game_files(game: str) -> dict[str, bytes]:
    """By path."""
    names = {"my_game": game, "my-game": game.replace("_", "-"), "My game": game.replace("_", " ").capitalize()}

    def renamed(text: str) -> str:
        return re.sub("|".join(names), lambda found: names[found[0]], text)

    return {renamed(path): renamed((_TEMPLATE / path).read_text("utf-8")).encode() for path in _FILES}
