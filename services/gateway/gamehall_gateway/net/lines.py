"""Cuts a client's bytes into lines."""

from collections.abc import Iterator


class Lines:
    __slots__ = ("_max_bytes", "_partial", "_skipping")

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._partial = b""
        self._skipping = False

    @property
    def unfinished(self) -> bytes:
        """What has come of a line that has no end yet."""
        return self._partial

    def only_line(self, data: bytes) -> bytes:
        """The line that the data is, if it is one whole line, as most reads are. Otherwise nothing: `feed` the data."""
        line, end, rest = data.partition(b"\n")
        if rest or not end or self._partial or self._skipping or len(line) > self._max_bytes:
            return b""
        return line.removesuffix(b"\r")

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        """The lines that the data completes, without LF or CRLF. An overlong one gives `None`, at once, and once."""
        lines = data.split(b"\n")
        lines[0] = self._partial + lines[0]
        self._partial = lines.pop()
        for line in lines:
            if self._skipping:
                self._skipping = False
            else:
                line = line.removesuffix(b"\r")
                yield line if len(line) <= self._max_bytes else None
        if self._skipping or len(self._partial) > self._max_bytes + 1:
            self._partial = b""
            if not self._skipping:
                self._skipping = True
                yield None
