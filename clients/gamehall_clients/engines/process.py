"""Runs an engine in a process group of its own, which ends with it."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Final, cast

from gamehall_clients.engines.engine import EngineFault

MAX_LINE_BYTES: Final = 1 << 20
_REAP_S: Final = 1


class Process(asyncio.SubprocessProtocol):
    """Stands between a process and the protocol that talks to it."""

    def __init__(self, pipes: asyncio.SubprocessProtocol) -> None:
        self.fault: EngineFault | None = None
        """Why the process ended."""
        self.closed = asyncio.Event()
        self._pipes = pipes
        self._transport: asyncio.SubprocessTransport
        self._killed = False
        self._ignored = False
        self._line_bytes = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._pipes.connection_made(transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if self._ignored:
            return
        lengths = [len(line) for line in data.split(b"\n")]
        lengths[0] += self._line_bytes
        self._line_bytes = lengths[-1]
        if max(lengths) > MAX_LINE_BYTES:
            self._dismiss(f"wrote a line of more than {MAX_LINE_BYTES} bytes")
            return
        try:
            self._pipes.pipe_data_received(fd, data)
        except Exception as error:  # python-chess lets out whatever a malformed line makes it raise.
            self._dismiss(f"wrote a line that cannot be read ({error!s:.100})")

    def process_exited(self) -> None:
        status = self._transport.get_returncode() or 0
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        self.fault = self.fault or EngineFault(f"crashed ({cause})")
        self.kill()  # Its children may hold the pipes open, which would hide its death.

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        self._pipes.connection_lost(exc)

    def kill(self) -> None:
        if not self._killed:  # Later, the id may be another process's.
            self._killed = True
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL)

    def _dismiss(self, cause: str) -> None:
        self._ignored = True
        self.fault = self.fault or EngineFault(cause)
        self.kill()


@asynccontextmanager
async def running(command: Sequence[str], pipes: asyncio.SubprocessProtocol) -> AsyncIterator[Process]:
    """The process shares our standard error, and not our terminal's Ctrl-C."""
    process = Process(pipes)
    loop = asyncio.get_running_loop()
    try:
        transport, _ = await loop.subprocess_exec(lambda: process, *command, stderr=None, start_new_session=True)
    except OSError as error:
        raise EngineFault(f"cannot be started: {error.strerror}") from None
    try:
        yield process
    finally:
        process.kill()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.closed.wait(), _REAP_S)
        transport.close()
