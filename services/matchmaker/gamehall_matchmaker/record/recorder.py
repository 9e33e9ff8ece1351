"""The recorder: the one process that writes to the database. It talks on its standard streams, and ends with them."""

import select
import signal
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Final, TypeVar

from gamehall_bus.settings import Settings
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.frames import MEMORY, TROUBLE, WRITE, Parent
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import Writing

RETRY_S: Final = 1

T = TypeVar("T")


def main() -> None:
    # A stopping matchmaker still has results to store.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    parent = Parent()
    settings = Settings.model_validate_json(parent.receive())
    parent.receive()

    @cache
    def writer() -> Writer:
        engine = database.connect(database.url_of(settings.record.url, settings.data_dir), writing=True)
        database.migrate(engine)
        return Writer(engine, settings.record.max_guest_games)

    parent.send(MEMORY, _persist(parent, lambda: writer().load()).SerializeToString())
    while True:
        _persist(parent, partial(writer().write, Writing.FromString(parent.receive()), time.time()))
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
