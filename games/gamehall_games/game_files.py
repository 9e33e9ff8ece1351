"""Reads a file that lies beside a game's module, and that an attribute of its class names."""

import inspect
from collections.abc import Sequence
from pathlib import Path

from gamehall_games.contract import GameFault
from gamehall_games.game import Game


def read_game_file(rules: type[Game], attribute: str, suffixes: Sequence[str], max_bytes: int) -> tuple[Path, str]:
    """The file's path and its text. Raises `GameFault` if it cannot be served."""
    name = getattr(rules, attribute)
    if not isinstance(name, str) or Path(name).suffix not in suffixes or Path(name).anchor or ".." in name:
        kinds = " or ".join(suffixes)
        raise GameFault(f"{attribute} is {name!r}: name a {kinds} file, from the folder of the game's module down")
    owner = next(each for each in rules.__mro__ if attribute in vars(each))
    try:
        path = Path(inspect.getfile(owner)).parent / name
    except (TypeError, OSError):
        raise GameFault(f"cannot find the {attribute} {name}, because {owner.__name__} is in no file") from None
    try:
        if path.stat().st_size > max_bytes:
            raise GameFault(f"the {attribute} {path} has more than {max_bytes} bytes")
        return path, path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise GameFault(f"cannot read the {attribute} {path}: {error.strerror}; is it in the game's wheel?") from None
    except UnicodeDecodeError:
        raise GameFault(f"the {attribute} {path} is not UTF-8") from None
    except ValueError:
        raise GameFault(f"{attribute} is {name!r}, which no file can be called") from None
