"""The recorder: the one process that writes to the database. It talks on its standard streams, and ends with them."""

import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Final, TypeVar

import sqlalchemy as sa

from gamehall_bus import logs
from gamehall_bus.settings import Settings
from gamehall_bus.spool import Spool
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.frames import BUSY, MEMORY, TROUBLE, WRITE, Parent
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import Memory, Writing

RETRY_S: Final = 1

T = TypeVar("T")


class Recorder:
    def __init__(self, settings: Settings, tell: Callable[[bytes], None]) -> None:
        self._settings = settings
        self._tell = tell
        self._spool = Spool(settings)
        self._engine: sa.Engine | None = None
        self._writer: Writer | None = None

    def load(self) -> Memory:
        return self._store_spool().load()

    def write(self, writing: Writing) -> None:
        self._store_spool().write(writing, time.time())

    def close(self) -> None:
        if self._engine:
            database.close(self._engine)

    def _store_spool(self) -> Writer:
        if not self._writer:
            settings = self._settings
            self._engine = database.connect(database.url_of(settings.record.url, settings.data_dir), writing=True)
            database.migrate(self._engine)
            self._writer = Writer(self._engine, settings.record.max_guest_games)
        for path in self._spool.files():
            self._writer.write(self._spool.read(path), time.time())
            path.unlink(missing_ok=True)
            self._tell(BUSY)
        return self._writer


def main() -> None:
    # A stopping matchmaker still has results to store.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    parent = Parent()
    settings = Settings.model_validate_json(parent.receive())
    logs.configure("recorder", settings.log)
    parent.receive()
    with closing(Recorder(settings, parent.send)) as recorder:
        parent.send(MEMORY, _persist(parent, recorder.load).SerializeToString())
        while True:
            _persist(parent, partial(recorder.write, Writing.FromString(parent.receive())))
            parent.send(WRITE)


def _persist(parent: Parent, attempt: Callable[[], T]) -> T:
    while True:
        try:
            return attempt()
        except Exception as error:
            parent.send(TROUBLE, database.cause_of(error).encode(errors="replace"))
        # The matchmaker says nothing while it waits, so anything to read is the end of it.
        if select.select([sys.stdin], [], [], RETRY_S)[0]:
            raise EOFError
