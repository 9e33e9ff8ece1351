"""How a process on an event loop learns that it should stop."""

import asyncio
from collections.abc import Callable

from gamehall_bus.lifeline import Lifeline
from gamehall_bus.startup import STOP_SIGNALS

ORPHAN_GRACE_S = 1.0


def on_stop_request(stop: Callable[[], None], leave: Callable[[], None]) -> None:
    """Call `stop` at the first signal or when the parent goes; `leave` at a second, or soon after the parent."""
    loop = asyncio.get_running_loop()
    requested = False

    def request(if_repeated: Callable[[], None]) -> None:
        nonlocal requested
        action, requested = if_repeated if requested else stop, True
        action()

    def orphaned(descriptor: int) -> None:
        loop.remove_reader(descriptor)
        loop.call_later(ORPHAN_GRACE_S, leave)
        request(lambda: None)

    for number in STOP_SIGNALS:
        loop.add_signal_handler(number, request, leave)
    if (parent := Lifeline.inherited()) is not None:
        loop.add_reader(parent, orphaned, parent)
