"""Takes queries about the record from the desk to the reader processes.

One reader answers lists, and another replays and exports, so that a long game holds up no list. Each takes one query
at a time, and starts with its first.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker, Dispatcher
from gamehall_matchmaker.record.frames import QUERY, Child, running
from gamehall_proto.errors import HallError

log = logging.getLogger(__name__)

MAX_QUEUED: Final = 256
MAX_WAIT_S: Final = 30
"""In the queue, and again for the reader to start."""

_FOR_THE_ORGANISER: Final = ("accounts", "profiles", "full_names")
_BUSY: Final = "the record has too many readers; try again soon"

_Queue = asyncio.Queue[tuple[Asker, bytes, float]]


class ReaderClient:
    def __init__(self, dispatcher: Dispatcher, settings: Settings) -> None:
        self._settings = settings
        self._queues: list[_Queue] = []
        for methods in (("games", "ratings", "public_names", *_FOR_THE_ORGANISER), ("replay", "export")):
            self._queues.append(queue := _Queue(MAX_QUEUED))
            for method in methods:
                dispatcher.serve(
                    f"record.{method}", partial(_enqueue, queue, method), admin=method in _FOR_THE_ORGANISER
                )

    async def run(self, begin_turn: Callable[[], None]) -> None:
        """Answer until cancelled."""
        async with asyncio.TaskGroup() as readers:
            for queue in self._queues:
                readers.create_task(self._answer(queue, begin_turn))

    async def _answer(self, queue: _Queue, begin_turn: Callable[[], None]) -> None:
        timeout_s = self._settings.record.timeout_s
        reader: Child | None = None
        async with AsyncExitStack() as stack:
            while True:
                asker, query, asked_at = await queue.get()
                answer: bytes | HallError = HallError("too_many_requests", _BUSY)
                try:
                    if time.monotonic() - asked_at < MAX_WAIT_S:
                        reader = reader or await stack.enter_async_context(running("reader", self._settings))
                        answer = await asyncio.wait_for(_ask(reader, query), timeout_s + MAX_WAIT_S)
                except (OSError, EOFError):
                    log.warning("the reader crashed, or took more than %g s, on %s", timeout_s, query.decode())
                    answer = HallError("unavailable", f"the reader crashed, or took more than {timeout_s:g} s")
                    reader = None
                    await stack.aclose()
                begin_turn()
                if isinstance(answer, HallError):
                    asker.refuse(answer)
                else:
                    asker.answer_encoded(answer)


def _enqueue(queue: _Queue, method: str, asker: Asker, /, **arguments: Json) -> object:
    if queue.full():
        raise HallError("too_many_requests", _BUSY)
    queue.put_nowait((asker, to_json([method, arguments]), time.monotonic()))
    return LATER


async def _ask(reader: Child, query: bytes) -> bytes | HallError:
    reader.send(QUERY, query)
    tag, body = await reader.receive()
    return body if tag == QUERY else HallError(*from_json(body))
