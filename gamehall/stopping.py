"""How a command that runs a coroutine is stopped."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from types import FrameType
from typing import Any, Final, TypeAlias, TypeVar

_STOP_SIGNALS: Final = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]

NewLoop: TypeAlias = Callable[[], asyncio.AbstractEventLoop]
_T = TypeVar("_T")


def run_until_stopped(work: Coroutine[Any, Any, _T], new_loop: NewLoop | None = None) -> _T:
    """A signal to stop cancels the work, so that it gives its game up and cleans up before the program exits.

    A handler that the program had already, such as a supervisor's, still hears every signal.
    """
    received: list[int] = []
    earlier = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    with asyncio.Runner(loop_factory=new_loop) as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def stop(number: int, frame: FrameType | None) -> None:
            if not received and not loop.is_closed():
                loop.call_soon_threadsafe(task.cancel)
            received.append(number)
            if callable(handler := earlier[signal.Signals(number)]) and handler is not signal.default_int_handler:
                handler(number, frame)

        for number in _STOP_SIGNALS:
            if earlier[number] != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, stop)
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise SystemExit(128 + received[0]) from None
