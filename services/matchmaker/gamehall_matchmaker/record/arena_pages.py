"""What the reader needs to know from an arena's pages."""

from collections.abc import Iterator
from typing import Any, Final

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_games.game import Json
from gamehall_matchmaker.record.schema import arena_pages
from gamehall_proto.arena.spec import EntrantKind
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of

MAX_ENTRIES: Final = 100
"""A name is looked for in so many of the latest arenas that have it."""


def spec_of(connection: sa.Connection, arena: int) -> dict[str, Any]:
    """An ArenaSpec."""
    if (head := connection.scalar(_pages(arena).filter_by(kind="head"))) is None:
        raise HallError("not_found", f"there is no arena {arena}")
    spec: dict[str, Any] = from_json(head)["spec"]
    return spec


def people_in(connection: sa.Connection, arena: int) -> list[str]:
    """The names of the entrants that are not fixed marks, in the order of entry."""
    pages = connection.scalars(_pages(arena).filter_by(kind="entrant").order_by(arena_pages.c.number))
    return [entrant["name"] for entrant in map(from_json, pages) if entrant["kind"] == "person"]


def kind_of(connection: sa.Connection, arena: int, name: str) -> EntrantKind:
    if (page := connection.scalar(_pages(arena).filter_by(name_key=key_of(name)))) is None:
        spec_of(connection, arena)  # It raises if the arena itself is unknown.
        raise HallError("not_found", f"{name} is not in arena {arena}")
    kind: EntrantKind = from_json(page)["kind"]
    return kind


def entered_by(connection: sa.Connection, name_key: str, is_person: bool, limit: int) -> list[Json]:
    """The latest arenas that have a person of that name, or else a fixed mark."""
    numbers = [arena for arena, entrant in _entries(connection, name_key) if (entrant["kind"] == "person") == is_person]
    specs = {number: spec_of(connection, number) for number in numbers[:limit]}
    return [{"id": number, "title": spec["title"], "game": spec["game"]} for number, spec in specs.items()]


def latest_mark(connection: sa.Connection, name_key: str) -> dict[str, Any] | None:
    """The page of the latest fixed mark of that name."""
    return next((entrant for _, entrant in _entries(connection, name_key) if entrant["kind"] != "person"), None)


def _entries(connection: sa.Connection, name_key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    entered = sa.select(arena_pages.c.arena, arena_pages.c.json).filter_by(name_key=name_key)
    for row in connection.execute(entered.order_by(arena_pages.c.arena.desc()).limit(MAX_ENTRIES)).all():
        yield row.arena, from_json(row.json)


def _pages(arena: int) -> sa.Select[str]:
    return sa.select(arena_pages.c.json).filter_by(arena=arena)
