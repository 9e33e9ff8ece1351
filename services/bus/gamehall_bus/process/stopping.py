"""How a process on an event loop learns that it should stop."""

import asyncio
import atexit
import signal
from collections.abc import Callable
from typing import Final

from gamehall_bus.process.health import keep_alive_file_fresh
from gamehall_bus.process.parent import LEAVE, RUNNING, STOP, WAIT, Parent, parent
from gamehall_bus.process.startup import STOP_SIGNALS

ORPHAN_GRACE_S: Final = 1.0
ORDER_WAIT_S: Final = 0.25
"""systemd signals every process at once. So a child that gets a signal waits to hear whether its parent got one too."""


def on_stop_request(stop: Callable[[], None], leave: Callable[[], None]) -> None:
    """Call `stop` once, when the process should begin to stop, and then `leave` if it should wait no longer.

    A process on its own stops at the first signal, and leaves at the second. A child leaves only at its parent's order,
    or soon after the parent is gone. From now on it also shows that its event loop turns.
    """
    requests = _Requests(stop, leave)
    # The loop's own handlers would go with the loop, and Python's with Python. A late signal would then be fatal.
    for number in STOP_SIGNALS:
        signal.signal(number, requests.on_signal)
        atexit.register(signal.signal, number, signal.SIG_IGN)
    # Only now, since the parent takes death by a signal after a sign of life for a loss of results.
    requests.attend_to_parent()
    keep_alive_file_fresh()


class _Requests:
    def __init__(self, stop: Callable[[], None], leave: Callable[[], None]) -> None:
        self._on_stop = stop
        self._on_leave = leave
        self._is_stopping = self._awaits_turn = False
        self._loop = asyncio.get_running_loop()
        self._parent = parent()

    def attend_to_parent(self) -> None:
        if self._parent:
            self._loop.add_reader(self._parent.socket.fileno(), self._obey, self._parent)
            self._show_life(self._parent)

    def on_signal(self, _number: int, _frame: object) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._signalled)

    def _signalled(self) -> None:
        if self._parent:
            self._loop.call_later(ORDER_WAIT_S, self._stop_unless_told_to_wait)
        elif self._is_stopping:
            self._on_leave()
        else:
            self._stop()

    def _stop_unless_told_to_wait(self) -> None:
        if not self._awaits_turn:
            self._stop()

    def _obey(self, supervisor: Parent) -> None:
        orders = supervisor.orders()
        self._awaits_turn |= WAIT in orders
        if STOP in orders or not orders:
            self._stop()
        if LEAVE in orders:
            self._on_leave()
        if not orders:
            self._loop.remove_reader(supervisor.socket.fileno())
            self._loop.call_later(ORPHAN_GRACE_S, self._on_leave)

    def _stop(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            self._on_stop()

    def _show_life(self, supervisor: Parent) -> None:
        supervisor.tell(RUNNING)
        self._loop.call_later(supervisor.every_s, self._show_life, supervisor)
