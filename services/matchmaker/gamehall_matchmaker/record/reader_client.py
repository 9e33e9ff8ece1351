"""Takes queries about the record to the reader processes.

One reader answers lists, another replays and exports, a third reads programs' files, and a fourth goes through
players' histories. So no list waits for a long game, a download or a player's page, and no runner waits for a replay.
Each takes one query at a time, and starts with its first.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker
from gamehall_matchmaker.record.frames import QUERY, Child, running
from gamehall_proto.errors import HallError
from gamehall_proto.queries.arenas import ReadArenaFile
from gamehall_proto.queries.base import MatchmakerRequest
from gamehall_proto.queries.matches import ExportPairs, ReadMatchProgram
from gamehall_proto.queries.record import AboutPlayer, ExportGame, GetPlayerRatings, ReplayGame
from gamehall_proto.queries.tournaments import GetStandings

log = logging.getLogger(__name__)

MAX_QUEUED: Final = 256
MAX_WAIT_S: Final = 30
"""In the queue, and again for the reader to start."""

_BUSY: Final = "the record has too many readers; try again soon"

_Queue = asyncio.Queue[tuple[Asker, bytes, float]]


class ReaderClient:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lists, self._replays, self._files, self._players = (_Queue(MAX_QUEUED) for _ in range(4))

    def ask(self, asker: Asker, request: MatchmakerRequest) -> Json:
        queue = self._queue_for(request)
        if queue.full():
            raise HallError("too_many_requests", _BUSY)
        queue.put_nowait((asker, to_json([request.topic, request, asker.is_organiser]), time.monotonic()))
        return LATER

    async def run(self, begin_turn: Callable[[], None]) -> None:
        """Answer until cancelled."""
        async with asyncio.TaskGroup() as readers:
            for queue in (self._lists, self._replays, self._files, self._players):
                readers.create_task(self._answer(queue, begin_turn))

    def _queue_for(self, request: MatchmakerRequest) -> _Queue:
        if isinstance(request, ReadArenaFile | ReadMatchProgram):
            return self._files
        if isinstance(request, AboutPlayer | GetPlayerRatings):
            return self._players
        is_long = isinstance(request, ReplayGame | ExportGame | ExportPairs | GetStandings)
        return self._replays if is_long else self._lists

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


async def _ask(reader: Child, query: bytes) -> bytes | HallError:
    reader.send(QUERY, query)
    tag, body = await reader.receive()
    return body if tag == QUERY else HallError(*from_json(body))
