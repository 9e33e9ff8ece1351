"""Finds the ES module with which a game draws its own board in a browser."""

import inspect
from pathlib import Path
from typing import Final

from gamehall_games.contract import GameFault
from gamehall_games.game import Game

MAX_RENDERER_BYTES: Final = 512 * 1024


def read_renderer(rules: type[Game]) -> str | None:
    """The module's source, if the game names one. Raises `GameFault` if it cannot be served."""
    if (name := rules.renderer) is None:
        return None
    if not isinstance(name, str) or Path(name).suffix not in (".js", ".mjs") or Path(name).anchor or ".." in name:
        raise GameFault(f"renderer is {name!r}: name a .js or .mjs file, from the folder of the game's module down")
    owner = next(each for each in rules.__mro__ if "renderer" in vars(each))
    path = Path(inspect.getfile(owner)).parent / name
    try:
        if path.stat().st_size > MAX_RENDERER_BYTES:
            raise GameFault(f"the renderer {path} has more than {MAX_RENDERER_BYTES} bytes")
        source = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise GameFault(f"cannot read the renderer {path}: {error.strerror}; is it in the game's wheel?") from None
    except UnicodeDecodeError:
        raise GameFault(f"the renderer {path} is not UTF-8") from None
    if "export" not in source or "default" not in source:
        raise GameFault(f"the renderer {path} needs `export default function createBoard`")
    return source
