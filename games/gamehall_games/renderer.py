"""Finds the ES module with which a game draws its own board in a browser."""

from typing import Final

from gamehall_games.contract import GameFault
from gamehall_games.game import Game
from gamehall_games.game_files import read_game_file

MAX_RENDERER_BYTES: Final = 512 * 1024


def read_renderer(rules: type[Game]) -> str | None:
    """The module's source, if the game names one. Raises `GameFault` if it cannot be served."""
    if rules.renderer is None:
        return None
    path, source = read_game_file(rules, "renderer", (".js", ".mjs"), MAX_RENDERER_BYTES)
    if "export" not in source or "default" not in source:
        raise GameFault(f"the renderer {path} needs `export default function createBoard`")
    return source
