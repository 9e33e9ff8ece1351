"""TLS between a connection and its session: a `Listener` to the one, and a `Wire` to the other."""

import asyncio
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from gamehall_gateway.net.backlog import Reader, Steps, work_of
from gamehall_gateway.net.wire import Listener, Wire

HANDSHAKE_BYTE: Final = b"\x16"
"""Every TLS client begins with it, and no client of a text protocol does."""
SPEAKS_TLS: Final = "this port speaks TLS; connect with TLS (--tls)"
_RECORD_BYTES: Final = 1 << 14
_HANDSHAKE_WORK: Final = 50


class TlsWire:
    """`connect` makes the session once the handshake is done. A client that begins none gets `plain_answer`.

    `run` has the work done, as `Backlog.run` does.
    """

    def __init__(
        self,
        wire: Wire,
        context: ssl.SSLContext,
        connect: Callable[[Wire], Listener | None],
        plain_answer: bytes,
        handshake_timeout_s: float,
        run: Callable[[Reader, Steps], None],
    ) -> None:
        self._run = run
        self.wire = wire
        self._connect = connect
        self._plain_answer = plain_answer
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._listener: Listener | None = None
        self._open = True
        self._heard = self._ended = False
        loop = asyncio.get_running_loop()
        self._deadline: asyncio.TimerHandle | None = loop.call_later(handshake_timeout_s, self._give_up)
        """Set for as long as the handshake lasts."""

    def write(self, data: bytes) -> None:
        if self._open and data:
            with suppress(ssl.SSLError):  # Only a fault in what was read can cause it, and reading reports that.
                self._tls.write(data)
            self._flush()

    def close(self) -> None:
        if self._open:
            with suppress(ssl.SSLError):  # It would wait for the client's own notice of closing.
                self._tls.unwrap()
            self._hang_up()

    def set_paused(self, paused: bool) -> None:
        self.wire.set_paused(paused)

    def hand_to(self, listener: Listener) -> None:
        if self._open:
            self._listener = listener

    def peer(self) -> str:
        return self.wire.peer()

    def dial_back(self, port: int, listener: Listener) -> Wire | None:
        return self.wire.dial_back(port, listener)

    def received(self, data: bytes) -> None:
        if self._ended:
            return
        if not (self._heard or data.startswith(HANDSHAKE_BYTE)):
            self._give_up()
            return
        self._heard = True
        self._run(self, self._decrypt(data))

    def ended(self) -> None:
        if self._deadline:
            self._give_up()
        elif self._listener and not self._ended:
            self._ended = True
            self._listener.ended()

    def lost(self, why_dropped: str = "") -> None:
        listener = self._listener
        self._hang_up()
        if listener:
            listener.lost(why_dropped)

    def _decrypt(self, data: bytes) -> Steps:
        yield work_of(data) + (_HANDSHAKE_WORK if self._deadline else 0)
        if not self._open:
            return
        self._incoming.write(data)
        try:
            if self._deadline:
                self._shake_hands()
            self._read()
        except ssl.SSLWantReadError:
            self._flush()
        except ssl.SSLError:
            self.lost()

    def _shake_hands(self) -> None:
        self._tls.do_handshake()
        self._cancel_deadline()
        listener = self._connect(self)
        if listener:
            self.hand_to(listener)

    def _read(self) -> None:
        """The session gets all the records as one read, since each read has some work free."""
        records = []
        try:
            while record := self._tls.read(_RECORD_BYTES):
                records.append(record)
        finally:
            if records and self._listener:
                self._listener.received(b"".join(records))
        self.ended()

    def _give_up(self) -> None:
        if not self._heard:
            self.wire.write(self._plain_answer)
        self._hang_up()

    def _hang_up(self) -> None:
        self._cancel_deadline()
        self._flush()
        self._open, self._listener = False, None
        self.wire.close()

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _flush(self) -> None:
        if data := self._outgoing.read():
            self.wire.write(data)
