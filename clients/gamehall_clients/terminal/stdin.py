"""Reads standard input a line at a time, without holding up the event loop."""

import sys
from io import FileIO
from typing import Final

from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.threads import in_thread

MAX_LINE_BYTES: Final = 65536


async def read_line() -> str | None:
    """`None` at the end. Windows cannot poll a pipe, so a thread reads it: unbuffered, so that it delays no exit."""
    try:
        data = await in_thread(lambda: FileIO(sys.stdin.fileno(), closefd=False).readline(MAX_LINE_BYTES + 1))
    except OSError as error:
        raise ClientError(f"cannot read the input: {error.strerror}") from None
    if len(data) > MAX_LINE_BYTES:
        raise ClientError(f"a line of the input has more than {MAX_LINE_BYTES} bytes")
    if b"\0" in data:
        raise ClientError("the input is not UTF-8 text")
    return data.decode("utf-8-sig", errors="surrogateescape") if data else None
