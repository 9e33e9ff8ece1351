"""Finds the openings that reach the same position as an earlier one."""

from array import array
from collections.abc import Iterable
from hashlib import blake2b


def fingerprint(position: bytes) -> int:
    """64 bits, and never 0. Of books with 2 million positions, one in 9 million has two that share one."""
    return int.from_bytes(blake2b(position, digest_size=8).digest()) or 1


class Sieve:
    """A hash table of 12 bytes for each opening, where a `set` would take about 70."""

    def __init__(self, openings: int) -> None:
        self._slots = array("Q", [0]) * (openings * 3 // 2 + 1)
        self.is_new = bytearray()
        """For each opening so far, 1, or 0 for a duplicate."""

    def add(self, fingerprints: Iterable[int]) -> None:
        slots, size = self._slots, len(self._slots)
        for each in fingerprints:
            slot = each % size
            while (found := slots[slot]) and found != each:
                slot = (slot + 1) % size
            slots[slot] = each
            self.is_new.append(not found)
