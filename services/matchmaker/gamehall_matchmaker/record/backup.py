"""Copies the whole record out of a database and into another, of either kind.

The migrations say which tables a format has, so a backup is restored in its own format, and then upgraded.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any, Final, NamedTuple

import sqlalchemy as sa

from gamehall_bus.files import replacing
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.failures import Unusable, cause_of
from gamehall_matchmaker.record.profiles import OWN
from gamehall_matchmaker.record.schema import accounts, arena_files, match_programs, profiles, runner_tokens
from gamehall_matchmaker.record.statements import batches, replace
from gamehall_proto.names import key_of, told_apart

ROWS_PER_BATCH: Final = 200
FILE_PARTS_PER_BATCH: Final = 8
_VERSION_TABLE: Final = "alembic_version"
_OTHER_SESSIONS: Final = sa.text(
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()"
)

Row = tuple[str, dict[str, Any]]
"""A table's name, and values that JSON can hold."""


class Tokens(NamedTuple):
    """As rows of today's tables, whatever the record's format."""

    players: Sequence[dict[str, Any]] = ()
    """Each with its `profile`."""
    runners: Sequence[dict[str, Any]] = ()


@contextmanager
def snapshot(url: sa.URL) -> Iterator[tuple[str, Iterator[Row]]]:
    """The record's format, and its rows as they are now. The hall goes on writing meanwhile."""
    with _transaction(url, writing=False) as connection:
        if (revision := database.revision_of(connection)) is None:
            raise Unusable("the database holds no record")
        yield revision, _rows_of(connection, _reflect(connection, _names_in(revision)).sorted_tables)


def holds_record(url: sa.URL) -> bool:
    if files := database.files_of(url):
        return files[0].exists()
    with _transaction(url, writing=False) as connection:
        return sa.inspect(connection).has_table(_VERSION_TABLE)


def tokens_in(url: sa.URL) -> Tokens:
    """There are none if SQLite's file is too damaged to tell."""
    if not holds_record(url):
        return Tokens()
    try:
        with _transaction(url, writing=False) as connection:
            players, runners = _as_stored(connection, accounts), _as_stored(connection, runner_tokens)
            own = {}
            if sa.inspect(connection).has_table(profiles.name):
                own = {
                    row.name_key: row.json for row in connection.execute(profiles.select().filter_by(tournament=OWN))
                }
    except sa.exc.DatabaseError as error:
        if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return Tokens()
        raise
    new_names = told_apart(row["name"] for row in players)
    names = [new_names.get(row["name"], row["name"]) for row in players]
    players = [
        {"name_key": key_of(name), "name": name, "token_hash": row["token_hash"], "issued_at": row.get("issued_at", 0)}
        | {"profile": own.get(key_of(name), "")}
        for name, row in zip(names, players, strict=True)
    ]
    return Tokens(players, runners)


def replace_record(url: sa.URL, revision: str, rows: Iterable[Row], kept: Tokens | None = None) -> None:
    """If anything raises, `rows` included, the database stays as it was.

    Each of the `kept` tokens stays, unless the rows have a newer one for its name. A revocation counts as a token.
    """
    with _emptied(url) as connection:
        _fill(connection, revision, rows)
        try:
            database.bring_up_to_date(connection)
        except Exception as error:
            raise Unusable(f"the record cannot be upgraded: {cause_of(error)}") from None
        if kept:
            _keep(connection, _not_outdated(connection, accounts, kept.players))
            replace(connection, runner_tokens, _not_outdated(connection, runner_tokens, kept.runners))


def _as_stored(connection: sa.Connection, table: sa.Table) -> list[dict[str, Any]]:
    """An earlier format may lack the table, or some of its columns."""
    if not sa.inspect(connection).has_table(table.name):
        return []
    return [dict(row) for row in connection.execute(sa.text(f"SELECT * FROM {table.name}")).mappings()]


def _not_outdated(connection: sa.Connection, table: sa.Table, kept: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    restored = {row.name_key: row.issued_at for row in connection.execute(sa.select(table))}
    return [row for row in kept if row["issued_at"] >= restored.get(row["name_key"], 0)]


def _keep(connection: sa.Connection, kept: list[dict[str, Any]]) -> None:
    """A removal counts as a token here, so a backup from before it brings back neither the player nor the profile."""
    replace(connection, accounts, [{column.name: row[column.name] for column in accounts.c} for row in kept])
    for row in kept:
        if not row["token_hash"]:
            connection.execute(profiles.delete().filter_by(tournament=OWN, name_key=row["name_key"]))
    own = [{"tournament": OWN, "name_key": row["name_key"], "json": row["profile"]} for row in kept if row["profile"]]
    replace(connection, profiles, own)


@contextmanager
def _emptied(url: sa.URL) -> Iterator[sa.Connection]:
    if not (files := database.files_of(url)):
        with _transaction(url, writing=True) as connection:
            _drop_record(connection)
            yield connection
        return
    # The old file is not written to, because damage to it may be the reason for the restore.
    with replacing(files[0]) as draft:
        with _transaction(url.set(database=str(draft)), writing=True) as connection:
            yield connection
        for file in files[1:]:
            file.unlink(missing_ok=True)


@contextmanager
def _transaction(url: sa.URL, *, writing: bool) -> Iterator[sa.Connection]:
    engine = database.connect(url, writing=writing)
    if url.get_backend_name() != "sqlite":
        engine.update_execution_options(isolation_level="REPEATABLE READ")
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def _rows_of(connection: sa.Connection, tables: list[sa.Table]) -> Iterator[Row]:
    for table in tables:
        binary = _binary_columns(table)
        for row in connection.execute(table.select().execution_options(yield_per=_batch_size(table.name))).mappings():
            yield table.name, _convert(dict(row), binary, lambda data: b64encode(data).decode())


def _drop_record(connection: sa.Connection) -> None:
    if connection.scalar(_OTHER_SESSIONS):
        raise Unusable("a hall or another program is using the database; stop it")
    present, known = set(sa.inspect(connection).get_table_names()), {_VERSION_TABLE, *_names_in(database.REVISION)}
    if _VERSION_TABLE in present:
        if unknown := present - known:
            raise Unusable(f"this release does not know the table {min(unknown)!r}; restore to an empty database")
        _reflect(connection, present).drop_all(connection)


def _fill(connection: sa.Connection, revision: str, rows: Iterable[Row]) -> None:
    database.upgrade(connection, revision)
    tables = _reflect(connection, _names_in(revision)).tables
    for name, batch in _batches(rows):
        if name not in tables:
            raise Unusable(f"a record of format {revision} has no table {name!r}")
        binary = _binary_columns(tables[name])
        try:
            connection.execute(tables[name].insert(), [_convert(row, binary, b64decode) for row in batch])
        except (ValueError, TypeError, OverflowError) as error:
            raise Unusable(f"a row of {name} is damaged: {error}") from None


def _batches(rows: Iterable[Row]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for name, run in groupby(rows, key=lambda row: row[0]):
        for batch in batches((row for _, row in run), _batch_size(name)):
            yield name, batch


def _batch_size(table: str) -> int:
    return FILE_PARTS_PER_BATCH if table in (arena_files.name, match_programs.name) else ROWS_PER_BATCH


def _convert(row: dict[str, Any], columns: list[str], convert: Callable[[Any], Any]) -> dict[str, Any]:
    return row | {column: convert(row[column]) for column in columns if row.get(column) is not None}


def _binary_columns(table: sa.Table) -> list[str]:
    return [column.name for column in table.columns if column.type.python_type is bytes]


def _reflect(connection: sa.Connection, names: set[str]) -> sa.MetaData:
    metadata = sa.MetaData()
    metadata.reflect(connection, only=sorted(names))
    return metadata


def _names_in(revision: str) -> set[str]:
    with sa.create_engine("sqlite://", poolclass=sa.NullPool).begin() as scratch:
        database.upgrade(scratch, revision)
        return set(sa.inspect(scratch).get_table_names()) - {_VERSION_TABLE}
