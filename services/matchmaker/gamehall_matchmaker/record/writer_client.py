"""The write queue's store in a real hall: a recorder process, started again if it dies or hangs, and the spool."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Final

from pydantic_core import from_json, to_json

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.spool import Spool
from gamehall_matchmaker.record.frames import AT_LIMIT, HALL, MEMORY, REFUSED, TROUBLE, UNUSABLE, WRITE, Child, running
from gamehall_matchmaker.record.write_queue import WriteQueue
from gamehall_proto.record_pb2 import Memory, Writing
from gamehall_proto.restarts import Restarts

ROLE: Final = "matchmaker"
MAX_RESTART_DELAY_S: Final = 1
"""Short, because results pile up meanwhile."""
CLOSE_S: Final = 3
POLL_S: Final = 0.25


class WriterClient:
    def __init__(self, settings: Settings, hall: str) -> None:
        self._settings = settings
        self._hall = hall
        self._spool = Spool(settings)
        self._to_spool: asyncio.Queue[list[bytes]] = asyncio.Queue(1)
        self._batch: bytes | None = None
        self._has_batch = asyncio.Event()
        self._patience_s = settings.record.timeout_s

    def write(self, writing: Writing) -> None:
        self._batch = writing.SerializeToString()
        self._has_batch.set()

    def spool(self, results: list[bytes]) -> None:
        self._to_spool.put_nowait(results)

    def save_at_exit(self, write_queue: WriteQueue) -> None:
        """Raises `ResultsLost`."""
        self._spool.save_at_exit(ROLE, list(write_queue.results.values()))

    async def run_spool(self, write_queue: WriteQueue, begin_turn: Callable[[], None]) -> None:
        """Serve the write queue until cancelled."""
        while True:
            writing = Writing(results=await self._to_spool.get())
            try:
                await asyncio.to_thread(self._spool.write, ROLE, writing)
            except OSError as error:
                begin_turn()
                write_queue.spool_failed(f"the spool cannot be written: {error.strerror}")
            else:
                begin_turn()
                write_queue.spooled()

    async def run_recorder(self, write_queue: WriteQueue, begin_turn: Callable[[], None]) -> None:
        """Serve the write queue until cancelled. Raises `StartupError` if the database can never be this hall's."""
        restarts = Restarts(max_delay_s=MAX_RESTART_DELAY_S)
        while True:
            started_at = time.monotonic()
            try:
                async with running("recorder", self._settings, CLOSE_S) as recorder:
                    recorder.send(HALL, to_json({"hall": self._hall, "loaded": write_queue.is_loaded}))
                    await self._serve(recorder, write_queue, begin_turn)
            except TimeoutError:
                cause = f"it has not answered in {self._patience_s:g} s"
                self._patience_s *= 2  # So that one statement which is only slow gets done in the end.
            except (OSError, EOFError):
                cause = "the recorder process has ended"
            begin_turn()
            write_queue.failed(cause)
            await asyncio.sleep(restarts.ended(started_at))

    async def _serve(self, recorder: Child, write_queue: WriteQueue, begin_turn: Callable[[], None]) -> None:
        while True:
            tag, body = await self._receive(recorder)
            begin_turn()
            if tag == UNUSABLE and not write_queue.is_loaded:
                raise StartupError(f"cannot use the database: {body.decode()}")
            if tag in (TROUBLE, UNUSABLE):
                write_queue.failed(body.decode())
            elif tag == REFUSED:
                write_queue.refused += int(body)
            elif tag == AT_LIMIT:
                write_queue.at_limit.add(*from_json(body))
            elif tag == MEMORY:
                write_queue.loaded(Memory.FromString(body))
            elif tag == WRITE:
                self._batch, self._patience_s = None, self._settings.record.timeout_s
                self._has_batch.clear()
                write_queue.written()
            if tag in (MEMORY, WRITE):
                await self._has_batch.wait()
                assert self._batch is not None
                recorder.send(WRITE, self._batch)

    async def _receive(self, recorder: Child) -> tuple[bytes, bytes]:
        """Polls are counted, and not the time, so that a pause of the whole machine is not blamed on the database."""
        receiving = asyncio.create_task(recorder.receive())
        try:
            for _ in range(math.ceil(self._patience_s / POLL_S)):
                await asyncio.wait([receiving], timeout=POLL_S)
                if receiving.done():
                    return receiving.result()
        finally:
            receiving.cancel()
        raise TimeoutError
