import os
import secrets
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
import sqlalchemy as sa

from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.queries.record import ListStoredGames
from tests.support.halls import unavailable
from tests.support.journals import writing


class Record(NamedTuple):
    url: str
    folder: Path
    engine: sa.Engine
    history: History

    def store(self, *results, now=1000.0, max_guest_games=100, **more):
        Writer(self.engine, max_guest_games).write(writing(*results, **more), now)

    def numbers(self, **filters):
        return [game["game"] for game in self.history.games(ListStoredGames(**filters))["games"]]


@contextmanager
def _server():
    server = os.environ.get("HALL_TEST_POSTGRES") or unavailable("a PostgreSQL URL in HALL_TEST_POSTGRES")
    engine = sa.create_engine(database.url_of(server, Path()), isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        yield connection


@contextmanager
def new_database(server, options=""):
    name = f"gamehall_test_{secrets.token_hex(6)}"
    server.exec_driver_sql(f"CREATE DATABASE {name} {options}")
    try:
        yield server.engine.url.set(database=name).render_as_string(hide_password=False)
    finally:
        # WITH (FORCE) is refused to an ordinary role while autovacuum is in the database. A plain DROP sends it away.
        ours = f"datname = '{name}' AND usename = current_user"
        server.exec_driver_sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {ours}")
        server.exec_driver_sql(f"DROP DATABASE {name}")


@pytest.fixture
def postgres_server():
    """A connection to the server at which HALL_TEST_POSTGRES may create databases."""
    with _server() as connection:
        yield connection


@pytest.fixture
def postgres_url():
    """An empty database."""
    with _server() as server, new_database(server) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else ""


def _record(url, folder):
    engine = database.connect(database.url_of(url, folder), writing=True)
    database.migrate(engine)
    yield Record(url, folder, engine, History(url, folder))
    engine.dispose()


@pytest.fixture
def record(database_url, tmp_path):
    yield from _record(database_url, tmp_path)


@pytest.fixture
def sqlite(tmp_path):
    yield from _record("", tmp_path)
