"""Shows a conversation as it passes: one line for each message, with its time and its sender."""

import asyncio
import re
import time
from collections.abc import Callable
from itertools import count
from typing import Final

from gamehall_clients.relay.decoders import Decoder, decoders
from gamehall_proto.corral import Dialect
from gamehall_proto.escapes import escaped

MAX_SHOWN_CHARACTERS: Final = 1000
_STALL_S: Final = 0.5
"""Part of a message is shown once the rest is this late, since a missing line end looks just like a slow bot."""
_TOKEN: Final = re.compile(r"""(#\s*|token\\?["']?\s*[:=]\s*\\?["']?)[\w.-]+""", re.IGNORECASE)


def harmless(text: str, token: str = "") -> str:
    """Fit for a terminal and for a bug report: no control characters, and nothing that may be a token."""
    return escaped(_TOKEN.sub(r"\1***", text.replace(token, "***") if token else text))


class Tracer:
    """`say` is given each line. `dialect` is the Corral of the hall and the client."""

    def __init__(self, say: Callable[[str], None], dialect: Dialect | None = None) -> None:
        self._say = say
        self._dialect = dialect or Dialect()
        self._numbers = count(1)

    def begin(self, protocol: str, token: str) -> "Trace":
        number = next(self._numbers)

        def say(line: str) -> None:
            line = harmless(line, token)  # Before the cut, which could leave a token unrecognisable.
            self._say(f"[{number}] {line[:MAX_SHOWN_CHARACTERS]}{'...' if len(line) > MAX_SHOWN_CHARACTERS else ''}")

        return Trace(say, *decoders(protocol, self._dialect))


class Trace:
    """One connection."""

    def __init__(self, say: Callable[[str], None], client: Decoder, hall: Decoder) -> None:
        self._say = say
        self._client = client
        self._hall = hall
        self._began_at = self._last_at = time.monotonic()
        self._stall: asyncio.TimerHandle | None = None

    def from_client(self, data: bytes) -> None:
        if self._stall:
            self._stall.cancel()
        self._hear("bot  >", self._client, data)
        if data and self._client.unfinished():
            self._stall = asyncio.get_running_loop().call_later(_STALL_S, self._show_unfinished, "bot  >", self._client)

    def from_hall(self, data: bytes) -> None:
        self._hear("hall <", self._hall, data)

    def conclude(self, account: str) -> None:
        for line in account.split("\n"):
            self._say(line)

    def _hear(self, sender: str, decoder: Decoder, data: bytes) -> None:
        for message in decoder.feed(data):
            self._show(sender, message)
        if not data:
            self._show_unfinished(sender, decoder)
            self._show(sender, decoder.closing())

    def _show_unfinished(self, sender: str, decoder: Decoder) -> None:
        if part := decoder.unfinished():
            self._show(sender, part)

    def _show(self, sender: str, message: str) -> None:
        now = time.monotonic()
        gap_ms, self._last_at = (now - self._last_at) * 1000, now
        self._say(f"{now - self._began_at:8.3f} s {f'+{gap_ms:.0f}':>6} ms  {sender} {message}")
