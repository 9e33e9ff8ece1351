"""An engine's process, and the lines to and from it. It has a process group of its own, which ends with it."""

import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, cast

from gamehall_clients.programs.engines.fault import EngineFault

MAX_LINE_BYTES: Final = 1 << 20
MAX_UNREAD_BYTES: Final = 4 << 20
QUIT_S: Final = 0.5
_REAP_S: Final = 1


class Process(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.fault: EngineFault | None = None
        """Why the process ended."""
        self._transport: asyncio.SubprocessTransport
        self._input: asyncio.WriteTransport
        self._unread = bytearray()
        self._line_bytes = 0
        self._changed = asyncio.Event()
        self._closed = asyncio.Event()
        self._killed = False
        self._dismissed = False

    async def start(self, command: Sequence[str]) -> None:
        """The process shares our standard error, and not our terminal's Ctrl-C."""
        loop = asyncio.get_running_loop()
        try:
            await loop.subprocess_exec(lambda: self, *command, stderr=None, start_new_session=True)
        except OSError as error:
            raise EngineFault(f"cannot be started: {error.strerror}") from None

    async def end(self) -> None:
        """Ask it to quit, and then kill what is left."""
        try:
            self.send("quit")
            await self._wait_until_closed(QUIT_S)
        finally:
            self.kill()
            await self._wait_until_closed(_REAP_S)
            self._transport.close()

    def fail(self, fault: EngineFault) -> None:
        """Kill it, and read no more of what it wrote."""
        self._dismissed = True
        self._unread.clear()
        self.fault = self.fault or fault
        self.kill()

    def kill(self) -> None:
        if not self._killed:  # Later, the id may be another process's.
            self._killed = True
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL)

    def send(self, *lines: str) -> None:
        if not self._input.is_closing():
            self._input.write("".join(f"{' '.join(line.splitlines())}\n" for line in lines).encode(errors="replace"))

    @property
    def has_line(self) -> bool:
        return b"\n" in self._unread

    async def receive(self) -> str:
        """The next line, without the space around it. Raises `EngineFault` if none can come."""
        while not self.has_line:
            if self._dismissed or self._closed.is_set():
                raise self.fault or EngineFault("ended")
            self._changed.clear()
            await self._changed.wait()
        end = self._unread.index(b"\n") + 1
        line = self._unread[:end].decode(errors="replace")
        del self._unread[:end]
        return line.strip()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._input = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if self._dismissed:
            return
        lengths = [len(line) for line in data.split(b"\n")]
        lengths[0] += self._line_bytes
        self._line_bytes = lengths[-1]
        self._unread += data
        if max(lengths) > MAX_LINE_BYTES:
            self.fail(EngineFault(f"wrote a line of more than {MAX_LINE_BYTES} bytes"))
        elif len(self._unread) > MAX_UNREAD_BYTES:
            self.fail(EngineFault(f"wrote more than {MAX_UNREAD_BYTES} bytes unasked"))
        self._changed.set()

    def process_exited(self) -> None:
        status = self._transport.get_returncode() or 0
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        self.fault = self.fault or EngineFault(f"crashed ({cause})")
        self.kill()  # Its children may hold the pipes open, which would hide its death.

    def connection_lost(self, exc: Exception | None) -> None:
        self._closed.set()
        self._changed.set()

    async def _wait_until_closed(self, most_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(most_s):
                await self._closed.wait()
