"""One hall writes to a database at a time, and only to the database that it has loaded.

A matchmaker keeps its accounts and tournaments in memory, so it would overwrite those of any other. SQLite is guarded
by the lock on the data folder, and PostgreSQL by an advisory lock. The `owner` table shows if another hall has come and
gone while the lock was lost.
"""

import logging
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa

from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.failures import Occupied, Unusable
from gamehall_matchmaker.record.schema import owner

LOCK_WAIT_S: Final = 2
"""A recorder that has just ended may hold the lock for a moment longer."""

_KEEPALIVE: Final = {"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "5", "tcp_keepalives_count": "3"}
"""Without these, a machine that lost its power would hold the lock for two hours."""
_HOLDER: Final = (
    "SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory'"
    " AND granted AND datname = current_database() AND classid = 0 AND objid::bigint = %s"
)
_OWNER: Final = sa.select(owner.c.hall)
_GONE: Final = "the database's file has been deleted or replaced: put it back, or restart the hall"
_TAKEN: Final = "the database has been replaced, or used by another hall, since this hall read it: restart the hall"

log = logging.getLogger(__name__)


class Ownership:
    """Raises `Unusable` wherever the database is not this hall's."""

    def __init__(self, url: sa.URL, hall: str, *, is_claimed: bool) -> None:
        self._hall = hall
        self._is_claimed = is_claimed
        self._files = database.files_of(url)[:2]
        self._inodes: list[int | None] = []
        if is_claimed and self._files and not self._files[0].exists():
            raise Unusable(_GONE)
        self.engine = database.connect(url, writing=True)
        if not self._files:
            sa.event.listen(self.engine, "connect", self._lock)

    def check(self) -> None:
        """The first check brings the tables up to date, and takes them over from any hall that used them before."""
        if not self._is_claimed:
            database.migrate(self.engine)
            self._claim()
        self.check_files()
        with self.engine.begin() as connection:
            if database.revision_of(connection) != database.REVISION or connection.scalar(_OWNER) != self._hall:
                raise Unusable(_TAKEN)
        self._inodes = self._inodes or list(map(_inode_of, self._files))

    def check_files(self) -> None:
        """SQLite goes on writing to a file that has been deleted, and reports success."""
        if self._inodes and self._inodes != list(map(_inode_of, self._files)):
            raise Unusable(_GONE)

    def _claim(self) -> None:
        with self.engine.begin() as connection:
            if (earlier := connection.scalar(_OWNER)) != self._hall:
                connection.execute(owner.delete())
                connection.execute(owner.insert().values(hall=self._hall))
                if earlier:
                    log.info("the record was last used with another data folder, and this hall carries it on")
        self._is_claimed = True

    def _lock(self, connection: Any, _record: Any) -> None:
        """The lock lasts as long as the connection. Halls in different schemas do not meet."""
        from psycopg.errors import LockNotAvailable  # Slow to import, and SQLite has no need of it.

        name = f"gamehall {self._hall}"
        for setting, value in {"application_name": name, **_KEEPALIVE}.items():
            connection.execute("SELECT set_config(%s, %s, false)", (setting, value))
        key = zlib.crc32(f"gamehall {connection.execute('SELECT current_schema()').fetchone()[0]}".encode())
        connection.commit()
        with suppress(LockNotAvailable), connection.transaction():
            connection.execute(f"SET LOCAL lock_timeout = '{LOCK_WAIT_S}s'")
            connection.execute("SELECT pg_advisory_lock(%s)", (key,))
            return
        with closing(connection):
            holder = connection.execute(_HOLDER, (key,)).fetchone()
        if holder in (None, (name,)):
            raise Occupied("an earlier start of this hall, or a copy of its data folder, is still using the database")
        raise Unusable("another hall is using the database: stop it, or give this hall a database of its own")


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
