"""The tables, as the latest migration leaves them."""

import sqlalchemy as sa

metadata = sa.MetaData()

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
"""SQLite keeps a table in the order of its key only if that is spelt INTEGER, which has 64 bits there."""

games = sa.Table(
    "games",
    metadata,
    sa.Column("id", Id, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Double, nullable=False),  # Seconds since 1970
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("tournament", sa.Integer),
    sa.Column("rated", sa.Boolean, nullable=False),
    sa.Column("kept", sa.Boolean, nullable=False),  # It is never pruned
    sa.Column("result", sa.LargeBinary, nullable=False),  # A Result: the whole journal and the ending
    sa.Index("games_by_kind", "kind", "id"),
    sa.Index("games_by_kept", "kept", "id"),
    sa.Index("games_by_tournament", "tournament", "id"),
)

seats = sa.Table(
    "seats",
    metadata,
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("seat", sa.SmallInteger, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, nullable=False),
    sa.Index("seats_by_name", "name_key", "game"),
    sqlite_with_rowid=False,
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
)

ratings = sa.Table(
    "ratings",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("mu", sa.Double, nullable=False),
    sa.Column("sigma", sa.Double, nullable=False),
    sa.Column("games", sa.Integer, nullable=False),
)

pages = sa.Table(
    "tournament_pages",
    metadata,
    sa.Column("tournament", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("board", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("json", sa.Text, nullable=False),  # The Head in round 0, and otherwise a Match
)
