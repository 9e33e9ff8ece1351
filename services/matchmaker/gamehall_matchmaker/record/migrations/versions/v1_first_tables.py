"""Games, rulings, accounts, ratings and tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("position", Id, primary_key=True, autoincrement=False),
        sa.Column("id", Id, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("tournament", sa.Integer),
        sa.Column("rated", sa.Boolean, nullable=False),
        sa.Column("kept", sa.Boolean, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
    op.create_index("games_by_id", "games", ["id"], unique=True)
    for column in ("ended_at", "kept"):
        op.create_index(f"games_by_{column}", "games", [column, "position"])
    filters = ("kind", "reason", "tournament")
    for column in filters:
        others = [other for other in filters if other != column]
        op.create_index(f"games_by_{column}", "games", [column, "position", *others])
    op.create_table(
        "game_players",
        sa.Column("name_key", sa.Text, primary_key=True),
        sa.Column("position", Id, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "reason")),
        sa.Column("tournament", sa.Integer),
        sqlite_with_rowid=False,
    )
    op.create_index("game_players_by_position", "game_players", ["position"])
    op.create_table(
        "rulings",
        sa.Column("game", Id, primary_key=True, autoincrement=False),
        sa.Column("ruling", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "accounts",
        sa.Column("name_key", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "token_hash")),
    )
    op.create_table(
        "ratings",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("kind", "name_key")),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("mu", "sigma")),
        sa.Column("games", sa.Integer, nullable=False),
    )
    op.create_table(
        "tournament_pages",
        *(
            sa.Column(name, sa.Integer, primary_key=True, autoincrement=False)
            for name in ("tournament", "round", "board")
        ),
        sa.Column("json", sa.Text, nullable=False),
    )
