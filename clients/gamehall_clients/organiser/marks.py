"""An arena's fixed marks, as an organiser names them: house players, and reference programs."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.submitting.packing import pack_program
from gamehall_proto.arena.archive import Archive
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, fit_name, key_of


class Mark(NamedTuple):
    name: str
    program: Archive | None = None
    """`None` for a house player."""


def read_marks(texts: Iterable[str], game: str, house_players: Sequence[str]) -> list[Mark]:
    """Each text is a house player's name, a path, or NAME=PATH. Raises `ClientError`."""
    marks: dict[str, Mark] = {}
    for text in texts:
        try:
            mark = _read(text, game, house_players)
        except (ClientError, HallError) as error:
            raise ClientError(f"--mark {text}: {error}") from None
        if marks.setdefault(key_of(mark.name), mark) is not mark:
            raise ClientError(f"--mark {text}: two marks are called {mark.name}; name a program with NAME=FOLDER")
    return list(marks.values())


def _read(text: str, game: str, house_players: Sequence[str]) -> Mark:
    if house := next((name for name in house_players if key_of(name) == key_of(text)), None):
        return Mark(house)
    name, _, place = ("", "", text) if os.path.exists(text) or "=" not in text else text.partition("=")  # noqa: PTH110
    path = Path(os.path.expanduser(place))  # noqa: PTH111
    if not (place and os.path.exists(path)):  # noqa: PTH110
        house = f"the house players of {game} are {', '.join(house_players)}" if house_players else ""
        raise ClientError(f"there is no such folder or file, and {house or f'no house player of {game} is here'}")
    own_name = path.resolve().name if path.is_dir() else path.stem
    return Mark(check_name(name) if name else fit_name(own_name), pack_program(path, game).archive)
