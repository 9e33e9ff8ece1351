"""The recorder: the one process that writes to the database. It talks on its standard streams, and ends with them."""

import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Final, TypeVar

from gamehall_bus.settings import Settings
from gamehall_matchmaker.record import database
from gamehall_matchmaker.record.frames import HEAD, MEMORY, TROUBLE, WRITE, frame
from gamehall_matchmaker.record.writer import Writer
from gamehall_proto.record_pb2 import Writing

RETRY_S: Final = 1

T = TypeVar("T")


def main() -> None:
    # A stopping matchmaker still has results to store.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    settings = Settings.model_validate_json(_receive())

    @cache
    def writer() -> Writer:
        engine = database.connect(database.url_of(settings))
        database.migrate(engine)
        return Writer(engine, settings.record.max_guest_games)

    _send(MEMORY, _persist(lambda: writer().load()).SerializeToString())
    while True:
        _persist(partial(writer().write, Writing.FromString(_receive()), time.time()))
        _send(WRITE)


def _persist(attempt: Callable[[], T]) -> T:
    while True:
        try:
            return attempt()
        except Exception as error:
            _send(TROUBLE, database.cause_of(error).encode(errors="replace"))
        # The matchmaker says nothing while it waits, so anything to read is the end of it.
        if select.select([sys.stdin], [], [], RETRY_S)[0]:
            raise EOFError


def _receive() -> bytes:
    head = sys.stdin.buffer.read(HEAD.size)
    if len(head) < HEAD.size or len(body := sys.stdin.buffer.read(length := HEAD.unpack(head)[1])) < length:
        raise EOFError
    return body


def _send(tag: bytes, body: bytes = b"") -> None:
    sys.stdout.buffer.write(frame(tag, body))
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        main()
