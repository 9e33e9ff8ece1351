"""Drives a node on the event loop.

Work comes in turns. Whatever is about to call the node first calls `begin_turn`, which sets the node's
clock. When the loop has handled all that was ready, the turn ends: the node ticks if that is due, and
flushes, so that all it has for a peer leaves as one batch. The busier the node, the larger its batches.
"""

import asyncio
import time
from collections.abc import Callable

from gamehall_bus.node import Node
from gamehall_bus.process.health import HealthFile
from gamehall_bus.process.parent import show_life
from gamehall_bus.process.stopping import on_stop_request
from gamehall_bus.sockets import FRAMES_PER_TURN, ZmqNetwork

STALL_S = 0.1
MIN_GATHER_S = 0.001
BUSY_FRAMES = 32
TIMER_SLACK_S = 0.0015  # uvloop's timers can fire this much early


class SteadyClock:
    """Monotonic time less the process's own stalls, so that a node that was frozen blames nobody else."""

    def __init__(self, source: Callable[[], float] = time.monotonic) -> None:
        self._source = source
        self._stalled_s = 0.0

    def read(self, expected_by: float) -> float:
        """The time. Whatever is more than `STALL_S` past `expected_by` is left out for good."""
        now = self._source() - self._stalled_s
        excess_s = now - expected_by - STALL_S
        if excess_s <= 0:
            return now
        self._stalled_s += excess_s
        return now - excess_s


class Runtime:
    """An exception from the node ends the process: its state is in doubt, and the hall survives a crash."""

    def __init__(self, node: Node, network: ZmqNetwork, *, rests: bool = False) -> None:
        """With `rests`, the whole process sleeps while the node's input gathers."""
        self._node = node
        self._rests = rests
        self._loop = asyncio.get_running_loop()
        self._finished: asyncio.Future[None] = self._loop.create_future()
        self._clock = SteadyClock()
        self._expected_by = float("inf")
        self._in_turn = False
        self._frames = 0
        """Those received in this turn."""
        self._last_turn_s = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = float("inf")
        self._health_file: HealthFile | None = None
        self._has_been_ready = False
        self._beat_at = 0.0
        node.on_busy = self._beat_if_due
        network.receiver = self

    async def run(self, on_stop: Callable[[], object] = lambda: None, second: "Runtime | None" = None) -> None:
        """Start the node, and return when it has stopped. `on_stop` is called as it begins to stop.

        `second` is that of another node in this process, which begins to stop when this one has stopped.
        """
        runtimes = (self, second) if second else (self,)

        def stop() -> None:
            on_stop()
            self._call(self._node.stop)

        def leave() -> None:
            self._call(self._node.hurry)
            for runtime in runtimes:
                self._loop.call_soon(runtime._finish)  # After the end of the turn, which sends the goodbyes.

        self._health_file = HealthFile()
        on_stop_request(stop, leave)
        for runtime in runtimes:
            runtime._call(runtime._node.start)
        if second:
            self._finished.add_done_callback(lambda _: second._call(second._node.stop))
        await asyncio.gather(*[runtime._finished for runtime in runtimes])

    def begin_turn(self) -> None:
        """Call this before anything that calls the node. It costs next to nothing within a turn."""
        if not self._in_turn:
            self._in_turn = True
            self._node.now = self._clock.read(self._expected_by)
            self._expected_by = max(self._expected_by, self._node.now)
            self._loop.call_soon(self._end_turn)

    def add_lag(self, seconds: float) -> None:
        """The input of this turn has waited so much longer than for the turn before."""
        self._node.lag += seconds

    def receive(self, route: bytes, frame: bytes) -> None:
        self._frames += 1
        self._call(self._node.receive, route, frame)
        if not self._frames % BUSY_FRAMES:  # Many small batches make a turn as long as a large one does.
            self._call(self._beat_if_due)

    def disconnected(self, route: bytes) -> None:
        self._call(self._node.disconnected, route)

    def _call(self, method: Callable[..., None], *arguments: bytes) -> None:
        if self._finished.done():
            return
        self.begin_turn()
        try:
            method(*arguments)
        except Exception as error:
            self._finished.set_exception(error)

    def _end_turn(self) -> None:
        self._call(self._tick_and_flush)
        self._in_turn = False

    def _tick_and_flush(self) -> None:
        node = self._node
        if is_due := node.now >= node.wake_at:
            node.tick()
        # An idle node's next tick may be a second away, which whoever waits for it to start would lose.
        if (is_due or not self._has_been_ready) and node.ready:
            self._has_been_ready = True
            if self._health_file:
                self._health_file.touch()
        node.flush()
        self._rest()
        ended = self._clock.read(self._expected_by)
        turn_s = ended - node.now
        node.lag, self._last_turn_s = turn_s + max(self._last_turn_s, node.gather_s), turn_s
        self._expected_by = max(node.wake_at, ended)
        if node.stopped:
            self._finish()
        elif node.wake_at < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = node.wake_at
            self._alarm = self._loop.call_later(self._expected_by - ended + TIMER_SLACK_S, self._wake)

    def _beat_if_due(self) -> None:
        if (now := time.monotonic()) >= self._beat_at:
            self._beat_at = now + self._node.settings.bus.beat_s
            self._node.beat()
            show_life()

    def _rest(self) -> None:
        node, is_behind, self._frames = self._node, self._frames >= FRAMES_PER_TURN, 0
        if self._rests and node.gather_s >= MIN_GATHER_S and not is_behind:
            time.sleep(max(0, min(node.now + node.gather_s, node.wake_at) - self._clock.read(self._expected_by)))

    def _wake(self) -> None:
        self._alarm, self._alarm_at = None, float("inf")
        self.begin_turn()

    def _finish(self) -> None:
        if not self._finished.done():
            self._finished.set_result(None)
