"""An engine's run, and the lines to and from it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from gamehall_clients.programs.engines.fault import BrokenLimit, EngineFault
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Exit, Run, until_limit_is_broken
from gamehall_clients.programs.log import Log
from gamehall_clients.programs.program import Program

MAX_LINE_BYTES: Final = 1 << 20
MAX_UNREAD_BYTES: Final = 4 << 20
"""In either direction."""
QUIT_S: Final = 0.5
_MAX_PUT_OFF_BYTES: Final = 1 << 13


class Process:
    run: Run
    """Is set by `start`."""

    def __init__(self) -> None:
        self.fault: EngineFault | None = None
        """Why the process ended."""
        self._ended: asyncio.Task[None]
        self._unread = bytearray()
        self._line_bytes = 0
        self._changed = asyncio.Event()
        self._wake_for = b""
        self._dismissed = False

    async def start(self, program: Program, launcher: Launcher, log: Log, core: int | None) -> None:
        self.run = await launcher.start(program, log, self._hear, core)
        self._ended = asyncio.create_task(self._watch(program))
        if self._dismissed:
            self.run.kill()

    async def end(self) -> None:
        """Ask it to quit, and then kill what is left."""
        try:
            self.send("quit")
            await asyncio.wait([self._ended], timeout=QUIT_S)
        finally:
            self.run.kill()
            await asyncio.wait([self._ended])

    def fail(self, fault: EngineFault) -> None:
        """Kill it, and read no more of what it wrote. A broken limit is taken to be the cause of any other fault."""
        self._dismissed = True
        self._unread.clear()
        self.fault = fault if isinstance(fault, BrokenLimit) else self.fault or fault
        self._changed.set()
        if hasattr(self, "run"):  # Its output may come before `start` returns.
            self.run.kill()

    def check_limits(self) -> BrokenLimit | None:
        """Look now."""
        if limit := self.run.check_limits():
            self.fail(BrokenLimit(limit))
        return self.fault if isinstance(self.fault, BrokenLimit) else None

    @asynccontextmanager
    async def within_limits(self) -> AsyncIterator[None]:
        """A broken limit interrupts the block with `BrokenLimit`, whatever that is waiting for."""
        try:
            async with until_limit_is_broken(self.run):
                yield
        except TimeoutError as error:
            raise self.check_limits() or error from None

    def send(self, *lines: str) -> None:
        streams = self.run.streams
        streams.write("".join([f"{' '.join(line.splitlines())}\n" for line in lines]).encode(errors="replace"))
        if streams.unsent_bytes > MAX_UNREAD_BYTES:
            self.fail(EngineFault(f"left more than {MAX_UNREAD_BYTES} bytes of its input unread"))

    @property
    def has_line(self) -> bool:
        return b"\n" in self._unread

    async def receive(self, wake_for: bytes = b"") -> str:
        """The next line, without the space around it. Raises `EngineFault` if none can come.

        With `wake_for`, a word in lower case, lines may be put off until that has come. None is skipped.
        """
        self._wake_for = wake_for
        while not (end := self._unread.find(b"\n") + 1):
            if self.fault:
                raise self.fault
            self._changed.clear()
            await self._changed.wait()
        line = self._unread[:end].decode(errors="replace")
        del self._unread[:end]
        return line.strip()

    def _hear(self, data: bytes) -> None:
        if self._dismissed:
            return
        begun_bytes, last_end = self._line_bytes, data.rfind(b"\n")
        self._line_bytes = len(data) - last_end - 1 + (begun_bytes if last_end < 0 else 0)
        self._unread += data
        if begun_bytes + len(data) > MAX_LINE_BYTES and _longest_line(begun_bytes, data) > MAX_LINE_BYTES:
            self.fail(EngineFault(f"wrote a line of more than {MAX_LINE_BYTES} bytes"))
        elif len(self._unread) > MAX_UNREAD_BYTES:
            self.fail(EngineFault(f"wrote more than {MAX_UNREAD_BYTES} bytes unasked"))
        elif len(self._unread) > _MAX_PUT_OFF_BYTES or self._wake_for in self._unread.lower():
            self._changed.set()

    async def _watch(self, program: Program) -> None:
        ending = await self.run.ended()
        if ending.broken_limit:
            self.fail(BrokenLimit(ending.broken_limit))
        self.fault = self.fault or _fault_in(ending, program)
        self._changed.set()


def _longest_line(begun_bytes: int, data: bytes) -> int:
    first, *others = map(len, data.split(b"\n"))
    return max([begun_bytes + first, *others])


def _fault_in(ending: Exit, program: Program) -> EngineFault:
    if ending.cannot_run:
        return EngineFault(f"cannot be started: {ending.cannot_run.removeprefix(f'{program.words[0]}: ')}")
    return EngineFault(str(ending) if ending.status < 0 else f"crashed (exit status {ending.status})")
