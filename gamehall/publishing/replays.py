"""Writes one game's files: the pages of its steps, and its downloads."""

import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from pydantic_core import to_json

from gamehall.publishing import layout
from gamehall.publishing.folder import Draft
from gamehall.publishing.sources import Source
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Unavailable

_FORMAT: Final = re.compile(r"[A-Za-z0-9][\w.-]{0,31}", re.ASCII)
"""A plug-in names its own format, and that becomes part of a file's name."""
_TROUBLE: Final = "the game cannot be replayed"
"""In place of the hall's words, which quote an error of the game's code."""


class PublishedGame(NamedTuple):
    number: int
    players: list[str]
    places: list[int] | None
    """By seat, as they count. `None` if it does not."""
    ending: str
    ruling: str
    formats: list[str]


def write_game(source: Source, game: int, draft: Draft, complain: Callable[[str], None]) -> PublishedGame | None:
    """`None` if the record does not give it. `complain` is told of that, and of any part that is lacking."""
    pages = source.replay(game)
    try:
        first = next(pages)
    except Unavailable:
        raise
    except ClientError as error:
        complain(f"game {game} is left out: {error}")
        return None
    formats = [each for each in first["formats"] if _write_download(source, game, each, draft, complain)]
    starts, trouble = [0], first["trouble"]
    for page in pages:
        starts.append(int(page["steps"][0]["step"]))
        trouble = trouble or page["trouble"]
        draft.write(layout.steps(game, starts[-1]), _encoded(page, formats=formats, trouble=trouble and _TROUBLE))
    if trouble:
        complain(f"game {game} has its moves, but not all its positions: {trouble}")
    first_page = _encoded(first, formats=formats, trouble=trouble and _TROUBLE, page_starts=starts)
    draft.write(layout.steps(game, 0), first_page)
    ruling = first["ruling"] or {}
    places = (ruling or first)["places"]
    return PublishedGame(game, first["players"], places, first["message"], ruling.get("message", ""), formats)


def _write_download(source: Source, game: int, format: str, draft: Draft, complain: Callable[[str], None]) -> bool:
    try:
        if not _FORMAT.fullmatch(format):
            raise ClientError("that cannot be part of a file's name")
        draft.write(layout.download(game, format), source.export(game, format))
    except Unavailable:
        raise
    except ClientError as error:
        complain(f"game {game} has no download as {format}: {error}")
        return False
    return True


def _encoded(page: dict[str, Any], **changes: Any) -> bytes:
    return to_json(page | changes, inf_nan_mode="null")
