"""One run in a sandbox."""

import asyncio
import os
import signal
import socket
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamehall_clients.programs.launchers.meter import Meter
from gamehall_clients.programs.launchers.run import Exit, Run, Usage
from gamehall_clients.programs.launchers.streams import Streams
from gamehall_clients.programs.sandbox import usage
from gamehall_clients.programs.sandbox.init_socket import InitSocket
from gamehall_clients.programs.sandbox.limits import MB, Limits
from gamehall_clients.programs.sandbox.spawner import messages
from gamehall_clients.programs.sandbox.spawner.messages import Plan
from gamehall_clients.programs.sandbox.spawning import Spawner
from gamehall_clients.programs.sandbox.throttle import UNDID_A_PAUSE_IN_PLAY, UNDID_THE_PAUSE, PausesInPlay, throttle
from gamehall_clients.programs.sandbox.watcher import Watcher

_SAMPLE_S: Final = 0.02
_MAX_SHARE_OF_LOOP: Final = 0.1

Receive = Callable[[bytes], None]


class SandboxedRun(Run):
    def __init__(self, name: str, plan: Plan, limits: Limits, on_output: Receive | None, on_error: Receive) -> None:
        self.name, self._plan, self._limits = name, plan, limits
        self.core = plan.core
        self.is_resting = self.has_ended = False
        self.has_failed = False
        """The sandbox's own process was killed, which no program can do."""
        self.passing_threads = 0
        """Once it has ended: how many of its processes and threads had ended earlier."""
        self.listener = None
        self.streams = Streams(self._counted(on_output) if on_output else None, self._counted(on_error))
        self._meter = Meter()
        self._watcher: Watcher | None = None
        """Only while the program runs."""
        self._watching: asyncio.Task[None] | None = None
        self._broken_limit = self._cannot_run = ""
        self._printed_before = 0
        self._is_stopped = self._is_paused = False
        self._pauses = PausesInPlay()

    @property
    def cpu_s(self) -> float:
        """Since its start, as of the last look."""
        return self._meter.cpu_s

    async def start(
        self, spawner: Spawner, explain: Callable[[str], str], fill: Callable[[int], Awaitable[None]] | None = None
    ) -> None:
        """`fill` gets a descriptor of the last writable folder before the program starts. Raises `OSError`."""
        try:
            self._init = InitSocket(spawner.spawn(self._plan, self.streams.for_child))
        except OSError:
            self.has_ended = True
            self.streams.open()
            self.streams.close()
            raise
        self.streams.open()
        self._is_past_start = asyncio.Event()
        self._ending = asyncio.create_task(self._end())
        try:
            await self._init.expect(messages.READY)
            watcher = self._take_descriptors()
            if fill:
                await fill(self._init.descriptors[-1])
            watcher.free_disk_bytes = usage.disk_bytes(self._init.descriptors[1:])
            self._init.send(messages.START)
            (cannot_run,) = await self._init.expect(messages.STARTED)
            self._cannot_run = cannot_run and explain(cannot_run)
            self._watcher = watcher
            self._watch(self._sample_often())
        except BaseException:
            self.kill()
            raise
        finally:
            self._is_past_start.set()

    async def ended(self) -> Exit:
        return await asyncio.shield(self._ending)

    def kill(self) -> None:
        self._init.shut_down()

    def terminate(self) -> None:
        self.kill()

    def processes(self) -> list[Path]:
        return usage.processes(self._init.descriptors[0]) if self._watcher else []

    def take_usage(self) -> Usage:
        self.check_limits()
        self._printed_before = self.streams.printed_bytes
        return self._meter.take()

    def check_limits(self) -> str:
        if self._watcher:
            self._watcher.look()
        return self._broken_limit

    def use_core(self, core: int | None) -> None:
        if core is not None and core != self.core:
            self.core = core
            self._init.send(messages.MOVE, core)
        if self.is_resting:
            self.is_resting = False
            self._go_on()
            self._watch(self._sample_often())

    def rest(self) -> None:
        if not self.is_resting:
            self.unpause()
            self.is_resting = True
            self._watch(self._throttle())

    def pause(self) -> None:
        if not (self._is_paused or self.is_resting):
            self._is_paused = True
            self._watch(self._keep_paused())

    def unpause(self) -> None:
        if self._is_paused:
            self._is_paused = False
            self._go_on()
            self._watch(self._sample_often())

    def _take_descriptors(self) -> Watcher:
        descriptors = self._init.descriptors
        if len(descriptors) < 1 + len(self._plan.writable) + bool(self._plan.address):
            raise OSError("too many open files")
        if self._plan.address:
            self.listener = socket.socket(fileno=descriptors.pop())
        return Watcher(self._limits, self._meter, descriptors[0], descriptors[1:], self._break)

    def _counted(self, receive: Receive) -> Receive:
        def count(data: bytes) -> None:
            if self.streams.printed_bytes - self._printed_before > self._limits.output_mb * MB:
                self._break(self._limits.too_much_output)
            else:
                receive(data)

        return count

    def _break(self, limit: str) -> None:
        self._broken_limit = self._broken_limit or limit
        self.kill()

    def _watch(self, how: Coroutine[None, None, None]) -> None:
        if self._watching:
            self._watching.cancel()
        if self._watcher:
            self._watching = asyncio.create_task(how)
        else:
            how.close()

    async def _sample_often(self, until: Callable[[], bool] = lambda: False) -> None:
        began_s = time.thread_time()
        while not (self.check_limits() or until()):
            # A sample of many processes takes longer, and must not use up the loop.
            await asyncio.sleep(max(_SAMPLE_S, (time.thread_time() - began_s) / _MAX_SHARE_OF_LOOP))
            began_s = time.thread_time()

    async def _keep_paused(self) -> None:
        await self._stop()
        self.check_limits()
        self._pauses.begin(self._meter.cpu_s)
        await self._sample_often(until=lambda: self._pauses.are_undone(self._meter.cpu_s))
        self._break(UNDID_A_PAUSE_IN_PLAY)

    async def _throttle(self) -> None:
        last_s, last_at, last_seen = self._meter.cpu_s, time.monotonic(), set[Path]()

        def used_s() -> float:
            nonlocal last_s, last_at, last_seen
            self.check_limits()
            seen, now = set(self._watcher.seen if self._watcher else ()), time.monotonic()
            # A process that nobody waits for takes its CPU time with it, so assume the worst of one that has gone.
            used = now - last_at if last_seen - seen and not self._is_stopped else self._meter.cpu_s - last_s
            last_s, last_at, last_seen = self._meter.cpu_s, now, seen
            return used

        await throttle(used_s, self._stop, self._go_on)
        self._break(UNDID_THE_PAUSE)

    async def _stop(self) -> None:
        self._is_stopped = True
        with suppress(OSError):
            await self._init.ask(messages.STOP, answer=messages.STOPPED)

    def _go_on(self) -> None:
        if self._is_stopped:
            self._is_stopped = False
            self._init.send(messages.CONTINUE)

    async def _end(self) -> Exit:
        try:
            await self._init.closed.wait()
            await self._is_past_start.wait()
        finally:
            self.has_ended = True
            self.kill()
        watcher, self._watcher = self._watcher, None
        if self._watching:
            self._watching.cancel()
        status, cpu_s, threads, started = self._init.received.get(messages.ENDED, (-signal.SIGKILL, 0, 0, 0))
        self.has_failed = messages.ENDED not in self._init.received
        self.passing_threads = max(0, started - threads)
        self._meter.finish(cpu_s)
        if watcher:
            await watcher.finish()
            watcher.check(threads)
        if status == -signal.SIGXFSZ:
            self._break(self._limits.too_much_disk)
        self.streams.close()
        if self.listener:
            self.listener.close()
        await asyncio.to_thread(_close, self._init.descriptors)  # That frees its files, which takes a while.
        return Exit(status, self._broken_limit, self._cannot_run)


def _close(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
