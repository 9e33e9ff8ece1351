"""A run with the user's own rights, behind a subreaper."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final

from gamehall_clients.programs.launchers import subreaper
from gamehall_clients.programs.launchers.descendants import HAS_PROC, Descendants, sample_without_proc
from gamehall_clients.programs.launchers.meter import Meter, exact_memory_bytes, sample
from gamehall_clients.programs.launchers.run import Exit, Run, Usage
from gamehall_clients.programs.launchers.streams import Streams

_SUBREAPER: Final = (sys.executable, "-I", "-S", subreaper.__file__)
_CANNOT_RUN: Final = 127
_FIRST_SAMPLE_S: Final = 0.005
_MAX_SAMPLE_S: Final = 0.5
"""The time between samples doubles up to this, so that a short run is seen and a long one costs little."""


class PlainRun(Run):
    def __init__(self, streams: Streams, listener: socket.socket | None, request: bytes) -> None:
        """Raises `OSError`, and then has closed the streams and the listener."""
        self.streams, self.listener = streams, listener
        self._started = asyncio.Event()
        with ExitStack() as on_failure:
            on_failure.callback(self._close)
            try:
                link, theirs = socket.socketpair()
                on_failure.enter_context(link)
                with theirs:
                    self._subreaper = _spawn(streams, theirs.fileno())
            finally:
                streams.open()
            on_failure.pop_all()
        self._descendants = Descendants(self._subreaper.pid)
        self._meter = Meter()
        self._sampling: asyncio.TimerHandle | None = None
        self._settled: list[Path] | None = None
        """Its processes, while it is sampled at the slowest pace. To find them again would delay each game's end."""
        self._link, self._told = link, bytearray()
        link.setblocking(False)
        self._exit = asyncio.create_task(self._follow(request))

    async def started(self) -> None:
        """Wait until the program has been started, or has failed to. If this is cancelled, the run ends."""
        try:
            await self._started.wait()
        except asyncio.CancelledError:
            await self._started.wait()  # An order must not get in among the request's bytes.
            self.kill()
            await self.ended()
            raise

    async def ended(self) -> Exit:
        return await asyncio.shield(self._exit)

    def kill(self) -> None:
        self._order(subreaper.KILL)

    def terminate(self) -> None:
        self._order(subreaper.TERMINATE)

    def processes(self) -> list[Path]:
        return [] if self._exit.done() else self._descendants.folders()

    def take_usage(self) -> Usage:
        self._sample(self._settled)
        return self._meter.take()

    def check_limits(self) -> str:
        return ""

    def use_core(self, core: int | None) -> None:
        """It always runs at full speed. Only its sampling starts and stops."""
        if not self._sampling:
            self._sample_after(_FIRST_SAMPLE_S)

    def rest(self) -> None:
        if self._sampling:
            self._sampling.cancel()
            self._sampling = self._settled = None

    def pause(self) -> None:
        """It has no core of its own to give up."""

    def unpause(self) -> None:
        """It is never paused."""

    async def _follow(self, request: bytes) -> Exit:
        try:
            with suppress(OSError):
                await asyncio.get_running_loop().sock_sendall(self._link, request)
            first = await self._next_line()
            self._started.set()
            if first.isdigit():
                self.use_core(None)
                ending = await self._ending(int(first))
            else:
                ending = Exit(_CANNOT_RUN, cannot_run=first or "its launcher failed")
            await self._next_line()  # The link closes as the subreaper exits.
            while self._subreaper.poll() is None:
                await asyncio.sleep(0.001)
            return ending
        finally:
            self._started.set()
            self.rest()
            self._link.close()
            self._close()

    async def _ending(self, program: int) -> Exit:
        if last := await self._next_line():
            status, cpu_s = last.split()
            self._meter.finish(float(cpu_s))
            return Exit(int(status))
        with suppress(ProcessLookupError, PermissionError):  # Somebody has killed the subreaper.
            os.killpg(program, signal.SIGKILL)
        return Exit(-signal.SIGKILL)

    async def _next_line(self) -> str:
        """Empty once the subreaper has gone."""
        with suppress(OSError):
            while b"\n" not in self._told and (data := await asyncio.get_running_loop().sock_recv(self._link, 4096)):
                self._told += data
        line, _, self._told = self._told.partition(b"\n")
        return line.decode(errors="replace")

    def _order(self, order: bytes) -> None:
        self._sample()
        with suppress(OSError):  # It has ended.
            self._link.send(order)

    def _sample_after(self, delay_s: float) -> None:
        def sample_and_repeat() -> None:
            self._sample(processes := self.processes())
            self._settled = processes if delay_s == _MAX_SAMPLE_S else None
            self._sample_after(min(2 * delay_s, _MAX_SAMPLE_S))

        if not self._exit.done():
            self._sampling = asyncio.get_running_loop().call_later(delay_s, sample_and_repeat)

    def _sample(self, processes: list[Path] | None = None) -> None:
        if self._exit.done():
            return
        if not HAS_PROC:
            self._meter.add(sample_without_proc(self._subreaper.pid))
            return
        found = sample(processes := processes or self.processes())
        may_share = len(processes) > 1 and found.memory_bytes > self._meter.peak_memory_bytes
        self._meter.add(found, exact_memory_bytes(processes) if may_share else None)

    def _close(self) -> None:
        self.streams.close()
        if self.listener:
            self.listener.close()


def _spawn(streams: Streams, link: int) -> subprocess.Popen[bytes]:
    """It gets its own session, so a terminal's Ctrl-C reaches only us."""
    stdin, stdout, stderr = streams.for_child
    command = [*_SUBREAPER, str(link)]
    return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, pass_fds=[link], start_new_session=True)
