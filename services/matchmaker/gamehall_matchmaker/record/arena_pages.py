"""What the reader needs to know from an arena's pages."""

from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json

from gamehall_matchmaker.record.schema import arena_pages
from gamehall_proto.arena.spec import EntrantKind
from gamehall_proto.errors import HallError
from gamehall_proto.names import key_of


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


def _pages(arena: int) -> sa.Select[str]:
    return sa.select(arena_pages.c.json).filter_by(arena=arena)
