"""What has gone wrong with the database: whether a row is to blame, and how to tell the operator and visitors."""

import re
from typing import Final

import sqlalchemy as sa
from google.protobuf.message import DecodeError

_BAD_VALUE: Final = (sa.exc.DataError, sa.exc.IntegrityError, DecodeError, ValueError, LookupError, OverflowError)
_BAD_VALUE_STATES: Final = ("54000", "P0001")
"""PostgreSQL's codes for a value that is too large, and for an objection by a trigger."""

_NO_CONNECTION: Final = {
    "refused": "its server refuses connections",
    "timeout": "its server does not answer",
    "resolve": "its server's name is unknown",
    "password": "the password is wrong or missing",
    "pg_hba.conf": "its server does not admit this machine",
    "does not exist": "the database or its user does not exist",
    "too many": "its server has too many clients",
}
"""The driver gives no code for a failure to connect, so these are words of its message."""


class Unusable(Exception):
    """The database cannot be the hall's record. Visitors may see the message, so it names no address, user or path."""


class Occupied(Unusable):
    """It can be once an earlier recorder has gone."""


def blames_a_row(error: Exception) -> bool:
    """Whether other rows might still be stored. Anything else is an outage."""
    cause = _unwrapped(error)
    return isinstance(error, _BAD_VALUE) or isinstance(cause, _BAD_VALUE) or _state_of(cause) in _BAD_VALUE_STATES


def cause_of(error: BaseException) -> str:
    """For the operator: one line, without a password, the statement or its values."""
    return (str(_unwrapped(error)).strip() or repr(error)).splitlines()[0]


def public_cause_of(error: Exception) -> str:
    """For anyone. PostgreSQL's messages name hosts, users and files, so none of them is passed on."""
    cause = _unwrapped(error)
    package = type(cause).__module__.partition(".")[0]
    if isinstance(cause, Unusable) or package == "sqlite3":
        return cause_of(cause)
    if isinstance(cause, OSError) and cause.strerror:
        return cause.strerror
    if package == "psycopg" and isinstance(error, sa.exc.OperationalError) and not _state_of(cause):
        why = next((why for words, why in _NO_CONNECTION.items() if words in str(cause)), "the hall's log says why")
        return f"no connection to the database: {why}"
    return re.sub(r"\B(?=[A-Z][a-z])", " ", type(cause).__name__).lower()  # Such as "disk full".


def _unwrapped(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error


def _state_of(cause: BaseException) -> str | None:
    return getattr(cause, "sqlstate", None)
