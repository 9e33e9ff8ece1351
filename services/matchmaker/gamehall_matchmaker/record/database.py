"""Opens the hall's database: SQLite in the data folder, or PostgreSQL by URL."""

import logging
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record import schema
from gamehall_matchmaker.record.failures import Unusable

FILE_NAME: Final = "record.sqlite"
REVISION: Final = "6"
LEAST_SQLITE: Final = (3, 25)
"""The first with window functions, which rank the ratings."""
ENCODINGS: Final = ("UTF8", "SQL_ASCII")
"""Those in which PostgreSQL can store any name. The second keeps whatever bytes it is given."""
CONNECT_TIMEOUT_S: Final = 3

_VERSION: Final = sa.Table("alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True))
"""Where Alembic keeps the format. It takes so long to import that only an upgrade does."""

log = logging.getLogger(__name__)


def url_of(setting: str, data_dir: Path) -> sa.URL:
    """The database that `record.url` names."""
    if not setting:
        return sa.URL.create("sqlite", database=str(data_dir / FILE_NAME))
    # With a second @, the rest of the password would be taken for the host, which errors name.
    with suppress(ValueError, sa.exc.ArgumentError):
        if setting.count("@") <= 1 and (url := sa.make_url(setting)).get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
    raise Unusable("the database's URL must be postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in a part")


def files_of(url: sa.URL) -> list[Path]:
    """SQLite's database, its log, and the log's index. PostgreSQL has none."""
    return [Path(f"{url.database}{end}") for end in ("", "-wal", "-shm")] if url.get_backend_name() == "sqlite" else []


def connect(url: sa.URL, *, writing: bool) -> sa.Engine:
    return _sqlite(url, writing) if files_of(url) else _postgresql(url, writing)


def _postgresql(url: sa.URL, writing: bool) -> sa.Engine:
    options = {"connect_timeout": CONNECT_TIMEOUT_S, "client_encoding": "utf8"}
    engine = sa.create_engine(url, connect_args=options, pool_pre_ping=True)

    @sa.event.listens_for(engine, "connect")
    def check_encoding(connection: Any, _record: Any) -> None:
        if writing and (encoding := connection.info.parameter_status("server_encoding")) not in ENCODINGS:
            connection.close()
            advice = "create one with the encoding UTF8, and restore a backup to it if this one holds a record"
            raise Unusable(f"the database has the encoding {encoding}, which cannot store every name: {advice}")

    return engine


def _sqlite(url: sa.URL, writing: bool) -> sa.Engine:
    if sqlite3.sqlite_version_info < LEAST_SQLITE:
        least = ".".join(map(str, LEAST_SQLITE))
        raise Unusable(f"this Python has SQLite {sqlite3.sqlite_version}, and the record needs {least} or PostgreSQL")
    files = files_of(url)
    if writing:
        files[0].touch(0o600)  # SQLite gives its other files the same mode.
        for file in files:
            with suppress(OSError):  # It is missing, or its file system has no modes.
                file.chmod(0o600)
    else:
        try:
            files[0].stat()  # Since Python 3.14, `is_file` hides why a folder cannot be read.
        except (FileNotFoundError, NotADirectoryError):
            raise Unusable(f"there is no {FILE_NAME} in the data folder") from None
    engine = sa.create_engine(url, paramstyle="named")

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        # Left to itself, the driver begins no transaction before a read or a migration.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL" if writing else "PRAGMA query_only = ON")
        connection.execute("PRAGMA synchronous = FULL")  # Some builds would lose the last commits in a power cut.

    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def close(engine: sa.Engine) -> None:
    """Fold SQLite's log into its file, even if another program has that open, so that the file is whole by itself."""
    if engine.dialect.name == "sqlite":
        with suppress(sa.exc.DBAPIError, sqlite3.Error), closing(engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    engine.dispose()


def migrate(engine: sa.Engine) -> None:
    with engine.begin() as connection:
        bring_up_to_date(connection)


def bring_up_to_date(connection: sa.Connection) -> None:
    """Upgrade the tables, or create them."""
    if not sa.inspect(connection).get_table_names():
        schema.metadata.create_all(connection)
        _VERSION.create(connection)
        connection.execute(_VERSION.insert().values(version_num=REVISION))
    elif (revision := revision_of(connection)) != REVISION:
        log.info("upgrading the record to format %s", REVISION)
        upgrade(connection, "head")
        if revision == "1":
            # It has no prior ratings. This release works them out, so it needs the tables as this release has them.
            from gamehall_matchmaker.record.ratings import rate_afresh

            rate_afresh(connection)


def upgrade(connection: sa.Connection, revision: str) -> None:
    """Bring the tables to that format, or create them in it."""
    logging.getLogger("alembic").setLevel(logging.WARNING)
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
