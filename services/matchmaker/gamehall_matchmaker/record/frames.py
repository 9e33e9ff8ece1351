"""The frames between a matchmaker and its recorder or reader: a tag, a length, and that many bytes."""

import asyncio
import os
import struct
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE
from typing import Final, NamedTuple

from gamehall_bus.config.settings import Settings

_HEAD: Final = struct.Struct("!cI")

SETTINGS: Final = b"S"
"""To either, first: the hall's settings as JSON."""
HALL: Final = b"H"
"""To the recorder, second, in JSON: the `hall`'s id, and whether this matchmaker has `loaded` the record yet."""
WRITE: Final = b"W"
"""To the recorder: a `Writing`. It answers with the same tag, and nothing, once that is stored."""
MEMORY: Final = b"M"
"""From the recorder, once: a `Memory`."""
TROUBLE: Final = b"T"
"""From the recorder: why it could not load or store. It goes on trying."""
UNUSABLE: Final = b"U"
"""The same, for a cause that only the operator can mend. A matchmaker that has never loaded the record exits."""
BUSY: Final = b"B"
"""From the recorder, with nothing: long work is getting on."""
REFUSED: Final = b"X"
"""From the recorder, in decimal: how many more rows it has set aside because the database would not take them."""
AT_LIMIT: Final = b"L"
"""From the recorder: `[day, pairs]`, more of the pairs that have had all their rated games of that day."""
QUERY: Final = b"Q"
"""To the reader: `[topic, arguments, is_organiser]`. It answers with the same tag and the result, in JSON."""
REFUSAL: Final = b"R"
"""From the reader, instead of an answer: `[code, message]`."""


def _frame(tag: bytes, body: bytes) -> bytes:
    return _HEAD.pack(tag, len(body)) + body


class Child(NamedTuple):
    """The matchmaker's end."""

    input: asyncio.StreamWriter
    output: asyncio.StreamReader

    def send(self, tag: bytes, body: bytes) -> None:
        if not self.input.is_closing():
            self.input.write(_frame(tag, body))

    async def receive(self) -> tuple[bytes, bytes]:
        """Raises `EOFError` if the process has ended."""
        tag, length = _HEAD.unpack(await self.output.readexactly(_HEAD.size))
        return tag, await self.output.readexactly(length)


@asynccontextmanager
async def running(role: str, settings: Settings, close_s: float = 0) -> AsyncIterator[Child]:
    """Run the `recorder` or the `reader`, and kill it afterwards. If cancelled, it first has `close_s` to exit."""
    command = (sys.executable, "-P", "-m", str(__package__), role)
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, start_new_session=True)
    assert process.stdin and process.stdout
    try:
        child = Child(process.stdin, process.stdout)
        child.send(SETTINGS, settings.model_dump_json().encode())
        yield child
    except asyncio.CancelledError:
        process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), close_s)
        raise
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


class Parent:
    """The other end. It takes standard output for itself, so that whatever a game prints goes to the log."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(self, tag: bytes, body: bytes = b"") -> None:
        self._output.write(_frame(tag, body))
        self._output.flush()

    def receive(self) -> bytes:
        """The next body. Raises `EOFError` if the matchmaker has ended."""
        return _read(_HEAD.unpack(_read(_HEAD.size))[1])


def _read(length: int) -> bytes:
    if len(data := sys.stdin.buffer.read(length)) < length:
        raise EOFError
    return data
