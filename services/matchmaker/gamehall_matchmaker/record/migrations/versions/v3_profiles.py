"""What rosters say about people, besides their names."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "profiles",
        sa.Column("tournament", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name_key", sa.Text, primary_key=True),
        sa.Column("json", sa.Text, nullable=False),
    )
