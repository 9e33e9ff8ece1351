import os
import secrets
from pathlib import Path
from typing import NamedTuple

import pytest
import sqlalchemy as sa

from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.history import History
from gamehall_matchmaker.record.writer import Writer
from tests.halls import unavailable
from tests.record.journals import writing


class Record(NamedTuple):
    url: str
    folder: Path
    engine: sa.Engine
    history: History

    def store(self, *results, now=1000.0, max_guest_games=100, **more):
        Writer(self.engine, max_guest_games).write(writing(*results, **more), now)

    def numbers(self, **filters):
        return [game["game"] for game in self.history.games(**filters)["games"]]


@pytest.fixture
def postgres_url():
    """An empty database, on the server at which HALL_TEST_POSTGRES may create them."""
    server = os.environ.get("HALL_TEST_POSTGRES") or unavailable("a PostgreSQL URL in HALL_TEST_POSTGRES")
    url, name = database.url_of(server, Path()), f"gamehall_test_{secrets.token_hex(6)}"
    with sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def _record(url, folder):
    engine = database.connect(database.url_of(url, folder), writing=True)
    database.migrate(engine)
    yield Record(url, folder, engine, History(url, folder))
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def record(request, tmp_path):
    yield from _record(request.getfixturevalue("postgres_url") if request.param == "postgresql" else "", tmp_path)


@pytest.fixture
def sqlite(tmp_path):
    yield from _record("", tmp_path)
