"""The tables, as the latest migration leaves them."""

import sqlalchemy as sa

metadata = sa.MetaData()

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
"""SQLite keeps a table in the order of its key only if that is declared INTEGER, which has 64 bits there."""

# An index for a filter also holds the other filters' columns, so that no mix of them has to read the table.
games = sa.Table(
    "games",
    metadata,
    sa.Column("position", Id, primary_key=True, autoincrement=False),  # Games are in the order of their storing
    sa.Column("id", Id, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Double, nullable=False),  # Seconds since 1970, by a clock that may have jumped
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("tournament", sa.Integer),
    sa.Column("rated", sa.Boolean, nullable=False),
    sa.Column("kept", sa.Boolean, nullable=False),  # It is never pruned
    sa.Column("result", sa.LargeBinary, nullable=False),  # A Result: the whole journal and the ending
    sa.Column("arena", Id, nullable=False, server_default="0"),  # 0 for none, and for a final's game
    sa.Index("games_by_arena", "arena", "position"),
    sa.Index("games_by_id", "id", unique=True),
    sa.Index("games_by_ended_at", "ended_at", "position"),
    sa.Index("games_by_kept", "kept", "position"),
    sa.Index("games_by_kind", "arena", "kind", "position", "reason", "tournament"),
    sa.Index("games_by_reason", "arena", "reason", "position", "kind", "tournament"),
    sa.Index("games_by_tournament", "tournament", "position", "kind", "reason"),
)

# A row for each name in a game, which repeats what the game can be filtered by.
players = sa.Table(
    "game_players",
    metadata,
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("position", Id, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("tournament", sa.Integer),
    sa.Index("game_players_by_position", "position"),
    sqlite_with_rowid=False,
)

# The same for the games that have an `arena`, so that the many of those never slow a search of the others.
arena_players = sa.Table(
    "arena_players",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("position", Id, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

# Apart from the games, because a game may be ruled on before it ends.
rulings = sa.Table(
    "rulings",
    metadata,
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("ruling", sa.LargeBinary, nullable=False),  # A Ruling
)

# Apart from the games too, because a report may come before its game's result.
runs = sa.Table(
    "program_runs",
    metadata,
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("json", sa.Text, nullable=False),  # A RunReport, less its log
    sa.Column("log", sa.LargeBinary, nullable=False),  # UTF-8. PostgreSQL's text cannot hold a NUL
)

accounts = sa.Table(
    "accounts",
    metadata,
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),  # Empty if the player has been removed
    sa.Column("issued_at", sa.Double, nullable=False, server_default="0"),  # So that a restore keeps the newer token
)

# What a roster says about a person. Only the organiser may read it.
profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("tournament", sa.Integer, primary_key=True, autoincrement=False),  # 0 for a registered name's own
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("json", sa.Text, nullable=False),  # A Profile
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

# Each player's rating as it was before each game that counted, so that a ruling needs only the games after its own.
prior_ratings = sa.Table(
    "prior_ratings",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("position", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("mu", sa.Double, nullable=False),
    sa.Column("sigma", sa.Double, nullable=False),
    sa.Column("games", sa.Integer, nullable=False),
    sqlite_with_rowid=False,
)

# One row: the `hall` in the durable state of the last matchmaker to use the database.
owner = sa.Table("owner", metadata, sa.Column("hall", sa.Text, primary_key=True))

pages = sa.Table(
    "tournament_pages",
    metadata,
    sa.Column("tournament", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("board", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("json", sa.Text, nullable=False),  # A Match, or in round 0 the Head and then each Intervention
)

arena_pages = sa.Table(
    "arena_pages",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("number", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text),  # Only an entrant's page has one
    sa.Column("json", sa.Text, nullable=False),
    sa.Index("arena_pages_by_name", "name_key", "arena"),
)

# In parts, so that neither a download nor a backup holds a whole file in memory.
arena_files = sa.Table(
    "arena_files",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("version", Id, primary_key=True, autoincrement=False),  # Its id
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The games that a runner has vouched for. Those that were played are in `games` too.
arena_games = sa.Table(
    "arena_games",
    metadata,
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("arena", Id, nullable=False),
    sa.Column("json", sa.Text, nullable=False),  # A PlayedGame
)

# A row for each entrant in such a game. Any mix of filters selects at most eight ranges of the key or of the index.
arena_seats = sa.Table(
    "arena_seats",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("purpose", sa.Text, primary_key=True),
    sa.Column("failed", sa.Boolean, primary_key=True),
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("version", Id, nullable=False),  # The entrant's own number for it
    sa.Index("arena_seats_by_version", "arena", "name_key", "version", "purpose", "failed", "game"),
    sqlite_with_rowid=False,
)

# The packed results of the rated games, many to a row, so that a million of them load quickly.
arena_results = sa.Table(
    "arena_results",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# The logs in `program_runs` that are kept until their entrant has played more games. A final's are kept for good.
arena_logs = sa.Table(
    "arena_logs",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("game", Id, primary_key=True, autoincrement=False),
    sa.Column("failed", sa.Boolean, nullable=False),
    sqlite_with_rowid=False,
)

arena_profiles = sa.Table(
    "arena_profiles",
    metadata,
    sa.Column("arena", Id, primary_key=True, autoincrement=False),
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("json", sa.Text, nullable=False),  # A Profile
)

# In parts, as `arena_files` is. They are erased when their match is over.
match_programs = sa.Table(
    "match_programs",
    metadata,
    sa.Column("tournament", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

runner_tokens = sa.Table(
    "runner_tokens",
    metadata,
    sa.Column("name_key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),  # Empty if it has been revoked
    sa.Column("issued_at", sa.Double, nullable=False),  # As in `accounts`
)
