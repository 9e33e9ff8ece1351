"""The pipes to a run's standard input, output and error."""

import asyncio
import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Final

_READ_BYTES: Final = 1 << 16
_MAX_READS_PER_DRAIN: Final = 16
"""That empties the largest pipe, and ends even if the program keeps writing."""


class Streams:
    """Give `for_child` to the new process as its three streams, and then call `open`."""

    def __init__(self, on_output: Callable[[bytes], None] | None, on_error: Callable[[bytes], None]) -> None:
        """Without `on_output` the two outputs are one pipe, which keeps their lines in order."""
        self._loop = asyncio.get_running_loop()
        self._unsent = bytearray()
        self._awaits_room = False
        self._readers: dict[int, Callable[[bytes], None]] = {}
        self.printed_bytes = 0
        pipes = _pipes(3 if on_output else 2)
        child_input, self.input = pipes.pop()
        """Our end of its input, or -1 once that is closed."""
        child_error = self._pipe_to(on_error, *pipes.pop())
        self.for_child = child_input, self._pipe_to(on_output, *pipes.pop()) if on_output else child_error, child_error

    def open(self) -> None:
        for descriptor in set(self.for_child):
            os.close(descriptor)
        os.set_blocking(self.input, False)
        for descriptor in self._readers:
            os.set_blocking(descriptor, False)
            self._loop.add_reader(descriptor, self._read, descriptor)

    @property
    def unsent_bytes(self) -> int:
        """Of what was written, those for which the pipe has had no room."""
        return len(self._unsent)

    def write(self, data: bytes) -> None:
        """Never waits. What a program can no longer read is dropped."""
        if self.input >= 0:
            self._unsent += data
            self._send()

    def close_input(self) -> None:
        if self.input >= 0:
            self._loop.remove_writer(self.input)
            os.close(self.input)
            self.input = -1
            self._unsent.clear()

    def drain(self) -> None:
        """Deliver all that the program has written so far."""
        for descriptor in list(self._readers):
            for _ in range(_MAX_READS_PER_DRAIN):
                if descriptor not in self._readers or not self._read(descriptor):
                    break

    def close(self) -> None:
        self.close_input()
        self.drain()
        for descriptor in list(self._readers):
            self._close_reader(descriptor)

    def _pipe_to(self, receive: Callable[[bytes], None], ours: int, theirs: int) -> int:
        self._readers[ours] = receive
        return theirs

    def _send(self) -> None:
        try:
            del self._unsent[: os.write(self.input, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()
        if self._unsent:
            self._loop.add_writer(self.input, self._send)
        elif self._awaits_room:
            self._loop.remove_writer(self.input)
        self._awaits_room = bool(self._unsent)

    def _read(self, descriptor: int) -> bool:
        try:
            data = os.read(descriptor, _READ_BYTES)
        except BlockingIOError:
            return False
        if data:
            self.printed_bytes += len(data)
            self._readers[descriptor](data)
        else:
            self._close_reader(descriptor)
        return bool(data)

    def _close_reader(self, descriptor: int) -> None:
        del self._readers[descriptor]
        self._loop.remove_reader(descriptor)
        os.close(descriptor)


def _pipes(count: int) -> list[tuple[int, int]]:
    """All of them, or none."""
    pipes = []
    with ExitStack() as on_failure:
        for _ in range(count):
            pipes.append(os.pipe())
            for end in pipes[-1]:
                on_failure.callback(os.close, end)
        on_failure.pop_all()
    return pipes
