"""Shares work among processes.

`ProcessPoolExecutor` in early Python 3.11 hangs if its workers die, as at Ctrl-C, while it is sending them much data.
"""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from itertools import cycle
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class WorkerDied(Exception):
    """Before it had given its result."""


def map_in_workers(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], workers: int
) -> Generator[_Result, None, None]:
    """The results in order. Each worker has one task at a time, and all end when the generator is closed."""
    with ExitStack() as stack:
        connections = [_start(function, stack) for _ in range(workers)]
        busy: deque[Connection] = deque()
        try:
            for connection, task in zip(cycle(connections), tasks):
                if len(busy) == workers:
                    yield busy.popleft().recv()
                connection.send(task)
                busy.append(connection)
            for connection in busy:
                yield connection.recv()
        except (EOFError, OSError):
            raise WorkerDied from None


def _start(function: Callable[[Any], Any], stack: ExitStack) -> Connection:
    """The worker inherits a mask against Ctrl-C, so that it prints no traceback even while it imports."""
    ours, theirs = multiprocessing.Pipe()
    stack.enter_context(ours)
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(function, theirs), daemon=True)
    resource_tracker.ensure_running()  # Or `start` would do it, which lifts the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
    finally:
        theirs.close()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return ours


def _serve(function: Callable[[Any], Any], connection: Connection) -> None:
    with suppress(EOFError, OSError):  # The parent is gone.
        while True:
            connection.send(function(connection.recv()))
