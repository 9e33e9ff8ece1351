"""The archive's store in a real hall: a recorder process, which is started again if it dies or hangs."""

import asyncio
from collections.abc import Callable
from typing import Final

from gamehall_bus.settings import Settings
from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.record.frames import MEMORY, TROUBLE, WRITE, Child, running
from gamehall_proto.record_pb2 import Memory, Writing

RESTART_S: Final = 1


class RecorderStore:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._batch: bytes | None = None
        self._has_batch = asyncio.Event()
        self._patience_s = settings.record.timeout_s

    def write(self, writing: Writing) -> None:
        self._batch = writing.SerializeToString()
        self._has_batch.set()

    async def run(self, archive: Archive, begin_turn: Callable[[], None]) -> None:
        """Serve the archive until cancelled."""
        while True:
            try:
                async with running("recorder", self._settings) as recorder:
                    await self._serve(recorder, archive, begin_turn)
            except TimeoutError:
                cause = f"it has not answered in {self._patience_s:g} s"
                self._patience_s *= 2  # So that work which is only slow, such as a migration, gets done in the end.
            except (OSError, EOFError):
                cause = "the recorder process has ended"
            begin_turn()
            archive.failed(cause)
            await asyncio.sleep(RESTART_S)

    async def _serve(self, recorder: Child, archive: Archive, begin_turn: Callable[[], None]) -> None:
        while True:
            async with asyncio.timeout(self._patience_s):
                tag, body = await recorder.receive()
            begin_turn()
            if tag == TROUBLE:
                archive.failed(body.decode())
                continue
            if tag == MEMORY:
                archive.loaded(Memory.FromString(body))
            else:
                self._batch, self._patience_s = None, self._settings.record.timeout_s
                self._has_batch.clear()
                archive.written()
            await self._has_batch.wait()
            assert self._batch is not None
            recorder.send(WRITE, self._batch)
