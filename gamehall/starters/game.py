"""The files of a new game. The template is a working package, of a game called `my-game`."""

import re
from importlib.resources import files
from typing import Final

from gamehall.starters.game_name import module_of

_TEMPLATE: Final = files(__package__) / "templates" / "game"
_FILES: Final = (
    "README.md",
    "pyproject.toml",
    "src/my_game/__init__.py",
    "src/my_game/rules.py",
    "src/my_game/board.js",
    "tests/test_my_game.py",
)


def game_files(name: str) -> dict[str, bytes]:
    """By path."""
    names = {"my-game": name, "my_game": module_of(name)}

    def renamed(text: str) -> str:
        return re.sub("|".join(names), lambda found: names[found[0]], text)

    return {renamed(path): renamed((_TEMPLATE / path).read_text("utf-8")).encode() for path in _FILES}
