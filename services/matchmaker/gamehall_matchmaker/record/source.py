"""A database that is only read, by the hall's reader or by a command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import sqlalchemy as sa

from gamehall_games.game import Json
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.failures import Unusable, public_cause_of
from gamehall_proto.errors import HallError
from gamehall_proto.queries.base import MatchmakerRequest

Handlers: TypeAlias = dict[type[MatchmakerRequest], Callable[[Any], Json]]
"""The method that answers each type of request."""


class Source:
    """It reads a record of any format as it is, so that no hall need upgrade an old folder first."""

    def __init__(self, url: str, data_dir: Path) -> None:
        self._url = url
        self._data_dir = data_dir

    @cached_property
    def _engine(self) -> sa.Engine:
        return database.connect(database.url_of(self._url, self._data_dir), writing=False)

    @contextmanager
    def _reading(self, *, as_of_now: bool = False) -> Iterator[sa.Connection]:
        """With `as_of_now`, no statement sees what is stored meanwhile. In SQLite none ever does."""
        try:
            with self._engine.connect() as connection:
                if as_of_now and connection.dialect.name != "sqlite":
                    connection.execution_options(isolation_level="REPEATABLE READ")
                if database.revision_of(connection) is None:
                    raise Unusable("no hall has used the database yet")
                yield connection
        except (Unusable, OSError, sa.exc.SQLAlchemyError) as error:
            raise HallError("unavailable", f"the record cannot be read: {public_cause_of(error)}") from error
