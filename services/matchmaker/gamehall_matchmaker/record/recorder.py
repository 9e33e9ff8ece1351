"""The recorder: the one process that writes to the database. It talks on its standard streams, and ends with them."""

import logging
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, Final, TypeVar

import sqlalchemy as sa
from pydantic_core import from_json, to_json

from gamehall_bus import spool
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_matchmaker.record import database, frames
from gamehall_matchmaker.record.failures import Occupied, Unusable, blames_a_row, cause_of, public_cause_of
from gamehall_matchmaker.record.ownership import Ownership
from gamehall_matchmaker.record.rated import day_of
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import ArenaFile, ArenaPage, Memory, Writing

RETRY_S: Final = 1
BUSY_EVERY_S: Final = 0.25

log = logging.getLogger(__name__)

T = TypeVar("T")
_Unit = list[tuple[str, Any]]
"""Rows that are stored together or not at all, each with its field of `Writing`."""


class Recorder:
    """`load` and `write` store the spool first. They raise in an outage, and may then be called again."""

    def __init__(self, settings: Settings, send: Callable[[bytes, bytes], None], hall: str, loaded: bool) -> None:
        self._settings = settings
        self._send = send
        self._hall, self._loaded = hall, loaded
        self._spool = spool.Spool(settings)
        self._stored_files: set[Path] = set()
        """Those that could not be deleted."""
        self._throttle = logs.Throttle(log)
        self._busy_at = 0.0

    def load(self) -> Memory:
        self._store_spool()
        self._tell_of_limits()
        return self._writer.load()

    def write(self, writing: Writing) -> None:
        self._store_spool()
        self._store(writing)
        self._tell_of_limits()

    def close(self) -> None:
        if "_ownership" in vars(self):
            database.close(self._ownership.engine)

    @cached_property
    def _ownership(self) -> Ownership:
        url = database.url_of(self._settings.record.url, self._settings.data_dir)
        ownership = Ownership(url, self._hall, is_claimed=self._loaded)
        sa.event.listen(ownership.engine, "after_cursor_execute", self._show_progress)
        return ownership

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self._ownership.engine, self._settings.record.max_guest_games)

    def _show_progress(self, *_: Any) -> None:
        """Long work is many statements, whereas a database that hangs answers none."""
        if (now := time.monotonic()) >= self._busy_at:
            self._busy_at = now + BUSY_EVERY_S
            self._send(frames.BUSY, b"")

    def _tell_of_limits(self) -> None:
        if pairs := self._writer.newly_at_limit(today := day_of(time.time())):
            self._send(frames.AT_LIMIT, to_json([today, pairs]))

    def _store_spool(self) -> None:
        self._ownership.check()
        for path in self._spool.files():
            if path in self._stored_files:
                continue
            try:
                writing = self._spool.read(path)
            except OSError as error:
                self._throttle.warn("cannot read the results in %s: %s", path, error.strerror)
                continue
            self._store(writing)
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                self._stored_files.add(path)
                log.warning("%s is stored, but cannot be deleted: %s", path, error.strerror)

    def _store(self, writing: Writing) -> None:
        refused = self._store_or_split(writing)
        self._ownership.check_files()
        if refused:
            path = self._spool.write(spool.REFUSED, _joined(refused))
            count = sum(map(len, refused))
            log.error("%d rows that the database will not take are kept in %s", count, path)
            self._send(frames.REFUSED, b"%d" % count)

    def _store_or_split(self, writing: Writing) -> list[_Unit]:
        """Returns the units that the database refuses even one by one."""
        try:
            self._writer.write(writing, time.time())
        except Exception as error:
            if not (blames_a_row(error) and (units := _units(writing))):
                raise
            if half := len(units) // 2:
                return self._store_or_split(_joined(units[:half])) + self._store_or_split(_joined(units[half:]))
            log.error("one of the %s cannot be stored: %s", units[0][0][0], cause_of(error))
            return units
        return []


def _units(writing: Writing) -> list[_Unit]:
    """A version's page and its files are one, and any other row is one by itself."""
    units: list[_Unit] = []
    versions: dict[tuple[int, int], _Unit] = {}
    for field, rows in writing.ListFields():
        for row in rows:
            unit: _Unit = []
            if isinstance(row, ArenaFile):
                unit = versions.setdefault((row.arena, row.version), unit)
            elif isinstance(row, ArenaPage) and row.kind == "version":
                unit = versions.setdefault((row.arena, row.number), unit)
            if not unit:
                units.append(unit)
            unit.append((field.name, row))
    return units


def _joined(units: list[_Unit]) -> Writing:
    writing = Writing()
    for field, row in chain.from_iterable(units):
        getattr(writing, field).append(row)
    return writing


def main() -> None:
    # A stopping matchmaker still has results to store.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    parent = frames.Parent()
    settings = Settings.model_validate_json(parent.receive())
    logs.configure("recorder", settings.log)
    with closing(Recorder(settings, parent.send, **from_json(parent.receive()))) as recorder:
        parent.send(frames.MEMORY, _persist(parent, recorder.load).SerializeToString())
        while True:
            _persist(parent, partial(recorder.write, Writing.FromString(parent.receive())))
            parent.send(frames.WRITE)


def _persist(parent: frames.Parent, attempt: Callable[[], T]) -> T:
    logged = ""
    while True:
        try:
            return attempt()
        except Exception as error:
            is_final = isinstance(error, Unusable) and not isinstance(error, Occupied)
            public, cause = public_cause_of(error), cause_of(error)
            parent.send(frames.UNUSABLE if is_final else frames.TROUBLE, public.encode(errors="replace"))
            if cause not in (public, logged):
                log.warning("the database fails: %s", logged := cause)
        # The matchmaker says nothing while it waits, so anything to read is the end of it.
        if select.select([sys.stdin], [], [], RETRY_S)[0]:
            raise EOFError
