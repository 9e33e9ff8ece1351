"""Arenas, with their submissions, games and rosters, and the runners' tokens."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("arena", _ID, nullable=False, server_default="0"))
    op.create_index("games_by_arena", "games", ["arena", "position"])
    for first, other in (("kind", "reason"), ("reason", "kind")):
        op.drop_index(f"games_by_{first}", "games")
        op.create_index(f"games_by_{first}", "games", ["arena", first, "position", other, "tournament"])
    op.create_table(
        "arena_players",
        _key("arena", _ID),
        _key("name_key", sa.Text),
        _key("position", _ID),
        _value("kind", sa.Text),
        _value("reason", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "arena_pages",
        _key("arena", _ID),
        _key("kind", sa.Text),
        _key("number", _ID),
        sa.Column("name_key", sa.Text),
        _value("json", sa.Text),
    )
    op.create_index("arena_pages_by_name", "arena_pages", ["name_key", "arena"])
    op.create_table(
        "arena_files",
        _key("arena", _ID),
        _key("version", _ID),
        _key("kind", sa.Text),
        _key("part", sa.Integer),
        _value("data", sa.LargeBinary),
    )
    op.create_table("arena_games", _key("game", _ID), _value("arena", _ID), _value("json", sa.Text))
    op.create_table(
        "arena_seats",
        _key("arena", _ID),
        _key("name_key", sa.Text),
        _key("purpose", sa.Text),
        _key("failed", sa.Boolean),
        _key("game", _ID),
        _value("version", _ID),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "arena_seats_by_version", "arena_seats", ["arena", "name_key", "version", "purpose", "failed", "game"]
    )
    op.create_table("arena_results", _key("arena", _ID), _key("part", sa.Integer), _value("data", sa.LargeBinary))
    op.create_table(
        "arena_logs",
        _key("arena", _ID),
        _key("name_key", sa.Text),
        _key("game", _ID),
        _value("failed", sa.Boolean),
        sqlite_with_rowid=False,
    )
    op.create_table("arena_profiles", _key("arena", _ID), _key("name_key", sa.Text), _value("json", sa.Text))
    op.create_table(
        "runner_tokens",
        _key("name_key", sa.Text),
        _value("name", sa.Text),
        _value("token_hash", sa.Text),
        _value("issued_at", sa.Double),
    )


def _key(name: str, type_: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, primary_key=True, autoincrement=False)


def _value(name: str, type_: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False)
