"""Bounds the uploads that the web port holds, so that no entrant can keep another out.

An entrant has one upload at a time, and a newer one takes the place of one that is still arriving. Each has an
allowance that is its own, and that most programs fit in. When the room beyond the allowances runs out, the slowest
sender loses its place. To refuse newcomers instead would let a few slow senders lock a class out at its deadline.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Final

from gamehall_proto.arena.files import MAX_SENT_BYTES, too_large
from gamehall_proto.errors import HallError

ALLOWANCE_BYTES: Final = 128 << 10
MAX_EXCESS_BYTES: Final = 256 << 20
"""Beyond their allowances, for all uploads together."""
MAX_UPLOADS: Final = 1024
MAX_ARRIVAL_S: Final = 300
_PIECE_BYTES: Final = 16 << 10


class Upload:
    def __init__(self, limit: asyncio.Timeout) -> None:
        self.pieces: list[bytearray] = []
        """One buffer that kept growing would leave as much memory again behind it."""
        self.size = 0
        self.excess_bytes = 0
        self.is_whole = False
        self.refusal = HallError("timeout", f"an upload may take at most {MAX_ARRIVAL_S} s")
        self._limit = limit
        self._began = time.monotonic()

    def bytes_per_s(self, now: float) -> float:
        return self.size / max(now - self._began, 0.001)

    def add(self, chunk: bytes) -> None:
        if not self.pieces or len(self.pieces[-1]) >= _PIECE_BYTES:
            self.pieces.append(bytearray())
        self.pieces[-1] += chunk
        self.size += len(chunk)

    def refuse(self, refusal: HallError) -> None:
        self.refusal = refusal
        self.pieces.clear()
        if not self._limit.expired():
            self._limit.reschedule(0)


class UploadBuffers:
    def __init__(self) -> None:
        self._uploads: dict[Hashable, Upload] = {}
        self._excess_bytes = 0

    @asynccontextmanager
    async def hold(self, entrant: Hashable, chunks: AsyncIterator[bytes]) -> AsyncIterator[Upload]:
        """Gives the whole upload, which counts until the block ends. Raises `HallError`."""
        self._make_place(entrant)
        limit = asyncio.timeout(MAX_ARRIVAL_S)
        upload = self._uploads[entrant] = Upload(limit)
        try:
            try:
                async with limit:
                    async for chunk in chunks:
                        self._add(entrant, upload, chunk)
            except TimeoutError:
                raise upload.refusal from None
            if self._uploads.get(entrant) is not upload:
                raise upload.refusal
            upload.is_whole = True
            yield upload
        finally:
            upload.pieces.clear()  # A refusal's traceback keeps the upload until a rare garbage collection.
            if self._uploads.get(entrant) is upload:
                self._release(entrant)

    def _make_place(self, entrant: Hashable) -> None:
        if earlier := self._uploads.get(entrant):
            if earlier.is_whole:
                raise HallError("too_many_requests", "your last upload is still being stored; try again in a moment")
            self._release(entrant).refuse(HallError("replaced", "a later upload of yours has taken this one's place"))
        if len(self._uploads) >= MAX_UPLOADS:
            self._refuse_slowest(min_excess_bytes=0)

    def _add(self, entrant: Hashable, upload: Upload, chunk: bytes) -> None:
        if self._uploads.get(entrant) is not upload:
            raise upload.refusal
        if upload.size + len(chunk) > MAX_SENT_BYTES:
            raise too_large()
        upload.add(chunk)
        more = max(upload.size - ALLOWANCE_BYTES, 0) - upload.excess_bytes
        upload.excess_bytes += more
        self._excess_bytes += more
        while self._excess_bytes > MAX_EXCESS_BYTES:
            self._refuse_slowest(min_excess_bytes=1)

    def _refuse_slowest(self, min_excess_bytes: int) -> None:
        refusal = HallError("too_many_requests", "the hall is receiving too many uploads; try again in a moment")
        now = time.monotonic()
        speeds = {
            entrant: upload.bytes_per_s(now)
            for entrant, upload in self._uploads.items()
            if not upload.is_whole and upload.excess_bytes >= min_excess_bytes
        }
        if not speeds:
            raise refusal
        self._release(min(speeds, key=speeds.__getitem__)).refuse(refusal)

    def _release(self, entrant: Hashable) -> Upload:
        upload = self._uploads.pop(entrant)
        self._excess_bytes -= upload.excess_bytes
        return upload
