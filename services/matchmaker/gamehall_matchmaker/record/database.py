"""Opens the hall's database: SQLite in the data folder, or PostgreSQL by URL."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record import schema

FILE_NAME: Final = "record.sqlite"
REVISION: Final = "1"
CONNECT_TIMEOUT_S: Final = 3

_VERSION: Final = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
"""Where Alembic keeps the format. It takes so long to import that only an upgrade does."""


class Unusable(Exception):
    """The database cannot be the hall's record. The message names the cause, and never a password."""


def url_of(spelt: str, data_dir: Path) -> sa.URL:
    """The database that `record.url` names."""
    if not spelt:
        return sa.URL.create("sqlite", database=str(data_dir / FILE_NAME))
    # With a second @, the rest of the password would be taken for the host, which errors name.
    with suppress(ValueError, sa.exc.ArgumentError):
        if spelt.count("@") <= 1 and (url := sa.make_url(spelt)).get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
    raise Unusable("the database's URL must be postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in a part")


def connect(url: sa.URL, *, writing: bool) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(url, connect_args={"connect_timeout": CONNECT_TIMEOUT_S}, pool_pre_ping=True)
    if not (writing or Path(str(url.database)).is_file()):
        raise Unusable(f"there is no {url.database}")
    engine = sa.create_engine(url, paramstyle="named")

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        # Left to itself, the driver begins no transaction before a read or a migration.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL" if writing else "PRAGMA query_only = ON")

    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def close(engine: sa.Engine) -> None:
    """Fold SQLite's log into its file, even if another program has that open, so that the file is whole by itself."""
    if engine.dialect.name == "sqlite":
        with suppress(sa.exc.DBAPIError, sqlite3.Error), closing(engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    engine.dispose()


def migrate(engine: sa.Engine) -> None:
    """Bring the tables up to date, or create them."""
    with engine.begin() as connection:
        if not sa.inspect(connection).get_table_names():
            schema.metadata.create_all(connection)
            _VERSION.create(connection)
            connection.execute(_VERSION.insert().values(version_num=REVISION))
        elif revision_of(connection) != REVISION:
            upgrade(connection, "head")


def upgrade(connection: sa.Connection, revision: str) -> None:
    """Bring the tables to that format, or create them in it."""
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(settings, revision)


def revision_of(connection: sa.Connection) -> str | None:
    """The format of the tables, or `None` if there are none. Raises `Unusable` for one that this release lacks."""
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION))
    if revision and not (revision.isdecimal() and int(revision) <= int(REVISION)):
        raise Unusable(f"the database has format {revision}, and this release knows up to {REVISION}: upgrade Gamehall")
    return revision


def cause_of(error: Exception) -> str:
    """One line, without the statement and its values."""
    return (str(getattr(error, "orig", None) or error).strip() or repr(error)).splitlines()[0]
