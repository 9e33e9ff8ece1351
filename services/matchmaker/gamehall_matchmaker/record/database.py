"""Opens the hall's database: SQLite in the data folder, or PostgreSQL by URL."""

from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa

from gamehall_bus.settings import Settings

FILE_NAME: Final = "record.sqlite"
REVISION: Final = "1"
CONNECT_TIMEOUT_S: Final = 3


def url_of(settings: Settings) -> sa.URL:
    if not settings.record.url:
        return sa.URL.create("sqlite", database=str(settings.data_dir / FILE_NAME))
    url = sa.make_url(settings.record.url)
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url


def connect(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() != "sqlite":
        return sa.create_engine(url, connect_args={"connect_timeout": CONNECT_TIMEOUT_S}, pool_pre_ping=True)
    engine = sa.create_engine(url)

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        # Left to itself, the driver begins no transaction before a read or a migration.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL")

    sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def migrate(engine: sa.Engine) -> None:
    """Bring the tables up to date, or create them."""
    with engine.begin() as connection:
        if revision_of(connection) == REVISION:
            return
        # Alembic takes longer to import than the rest of a start.
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(settings, "head")


def revision_of(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def cause_of(error: Exception) -> str:
    """One line, without the statement and its values."""
    return (str(getattr(error, "orig", None) or error).strip() or repr(error)).splitlines()[0]
