"""The archive's store in a real hall: a recorder process, which is started again if it dies."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import Final

from gamehall_bus.settings import Settings
from gamehall_matchmaker.archive import Archive
from gamehall_matchmaker.record.frames import HEAD, MEMORY, SETTINGS, TROUBLE, WRITE, frame
from gamehall_proto.record_pb2 import Memory, Writing

RESTART_S: Final = 1
_COMMAND: Final = (sys.executable, "-P", "-m", "gamehall_matchmaker.record.recorder", "recorder")


class RecorderStore:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._unstored = b""
        self._input: asyncio.StreamWriter | None = None

    def write(self, writing: Writing) -> None:
        self._unstored = frame(WRITE, writing.SerializeToString())
        if self._input and not self._input.is_closing():
            self._input.write(self._unstored)

    async def run(self, archive: Archive, begin_turn: Callable[[], None]) -> None:
        """Serve the archive until cancelled."""
        while True:
            try:
                await self._run_recorder(archive, begin_turn)
            except (OSError, asyncio.IncompleteReadError):
                begin_turn()
                archive.failed("the recorder process has ended")
            await asyncio.sleep(RESTART_S)

    async def _run_recorder(self, archive: Archive, begin_turn: Callable[[], None]) -> None:
        process = await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE, start_new_session=True)
        assert process.stdin and process.stdout
        try:
            process.stdin.write(frame(SETTINGS, self._settings.model_dump_json().encode()))
            while True:
                tag, length = HEAD.unpack(await process.stdout.readexactly(HEAD.size))
                body = await process.stdout.readexactly(length)
                begin_turn()
                if tag == TROUBLE:
                    archive.failed(body.decode())
                elif tag == MEMORY:
                    self._input = process.stdin
                    self._input.write(self._unstored)
                    archive.loaded(Memory.FromString(body))
                else:
                    self._unstored = b""
                    archive.written()
        finally:
            self._input = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
