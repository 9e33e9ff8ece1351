"""A live game's journal in memory.

It is one buffer, since an object for each entry would take three times the space. The buffer is the `entries` field of
a `Result` or a `JournalCopy`, as protobuf encodes it, so filling one of those makes no objects either.
"""

from collections.abc import Iterator
from typing import Final, Self, TypeVar

from gamehall_proto.bus_pb2 import JournalCopy, Result
from gamehall_proto.journal import SNAPSHOT

Carrier = TypeVar("Carrier", Result, JournalCopy)


def _encoded(entry: bytes) -> bytes:
    return Result(entries=[entry]).SerializeToString()


_SHORT_BYTES: Final = 128
_HEADS: Final = [_encoded(bytes(length))[:2] for length in range(_SHORT_BYTES)]


class Entries:
    __slots__ = ("_later", "length", "opening")

    def __init__(self, opening: bytes) -> None:
        """Without an `opening` it is empty, and the first entry to be appended is that."""
        self.opening = opening
        self.length = 1 if opening else 0
        self._later = bytearray()

    @classmethod
    def of(cls, copy: JournalCopy) -> Self:
        entries = cls(copy.entries[0])
        entries.length = len(copy.entries)
        entries._later += Result(entries=copy.entries[1:]).SerializeToString()
        return entries

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.into(Result()).entries[:])

    def append(self, entry: bytes) -> None:
        if self.length:
            size = len(entry)
            self._later += _HEADS[size] + entry if size < _SHORT_BYTES else _encoded(entry)
        else:
            self.opening = entry
        self.length += 1

    def without_snapshots(self) -> list[bytes]:
        """What the record keeps."""
        opening, *later = self
        return [opening, *[entry for entry in later if entry[0] != SNAPSHOT]]

    def into(self, message: Carrier) -> Carrier:
        """Add every entry to the message, and return it."""
        if self.length:
            message.entries.append(self.opening)
            message.MergeFromString(bytes(self._later))
        return message
