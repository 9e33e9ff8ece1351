"""Ways to read and write many rows that suit both databases."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Final, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from gamehall_matchmaker.queries.paging import Paging

MAX_VALUES: Final = 900
"""In one list of a statement. SQLite before 3.32 binds at most 999 in all."""
ROWS_PER_STATEMENT: Final = 2000

T = TypeVar("T")


def batches(values: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(values)
    while batch := list(islice(rest, size)):
        yield batch


def among(
    connection: sa.Connection, query: sa.Select[Any], column: sa.Column[Any], values: Iterable[object]
) -> Iterator[sa.Row[Any]]:
    """The query's rows in which the column has one of the values, however many those are."""
    for some in batches(values, MAX_VALUES):
        yield from connection.execute(query.where(column.in_(some))).all()


def all_rows(connection: sa.Connection, table: sa.Table) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    """In the order of their key. It takes many statements, each of which shows that the recorder has not hung."""
    key = list(table.primary_key)
    query = first = sa.select(table).order_by(*key).limit(ROWS_PER_STATEMENT)
    while rows := connection.execute(query).all():
        yield from rows
        query = first.where(sa.tuple_(*key) > tuple(getattr(rows[-1], column.name) for column in key))


def insert(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        _send(connection, table.insert(), rows)


def replace(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    """Insert each row, in place of any with the same key."""
    if rows:
        adding = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
        values = {column.name: adding.excluded[column.name] for column in table.columns if not column.primary_key}
        _send(connection, adding.on_conflict_do_update(index_elements=list(table.primary_key), set_=values), rows)


def _send(connection: sa.Connection, statement: sa.Insert, rows: list[dict[str, Any]]) -> None:
    """The rows go straight to the driver: converting each value would cost as much as storing it."""
    connection.exec_driver_sql(str(statement.compile(connection)), rows)


def page_of_rows(
    connection: sa.Connection, query: sa.Select[*tuple[Any, ...]], paging: Paging
) -> tuple[Sequence[sa.Row[*tuple[Any, ...]]], int | None]:
    """The rows of one page, and the number of the next page if there is one."""
    rows = connection.execute(query.offset(sa.literal(paging.start, sa.BigInteger)).limit(paging.size + 1)).all()
    return rows[: paging.size], paging.more(paging.start + len(rows))
