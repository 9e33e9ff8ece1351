"""Packed results as arrays. In these a version goes by its index, which counts from 1 without gaps."""

from collections import deque
from collections.abc import Iterable
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gamehall_proto.arena.results import FILLER

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

_BATCH_COMPARISONS: Final = 40_000
_BATCH_GAMES: Final = 12_000

_Scalar = TypeVar("_Scalar", bound=np.generic)


def result_type(seats: int) -> np.dtype[np.void]:
    """As `pack_result` gives it."""
    return np.dtype([("seats", [("version", "<u4"), ("place", "u1")], seats), ("deadline", "<u4")])


def padded(array: NDArray[_Scalar], size: int) -> NDArray[_Scalar]:
    """With zeros for the versions that have come since it was made."""
    return array if len(array) >= size else np.concatenate([array, np.zeros(size - len(array), array.dtype)])


class Indices:
    """A filler's is 0."""

    def __init__(self) -> None:
        self.ids = [FILLER]
        self._by_id = {FILLER: 0}

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, version: int) -> int:
        """0 for a version that is not known, which like a filler has no games."""
        return self._by_id.get(version, 0)

    def assign(self, versions: Iterable[int]) -> Ints:
        indices = []
        for version in versions:
            indices.append(index := self._by_id.setdefault(version, len(self.ids)))
            if index == len(self.ids):
                self.ids.append(version)
        return np.array(indices, np.int32)


class Batch(NamedTuple):
    """Each has a column for each game, and the first two have a row for each seat."""

    versions: Ints
    places: NDArray[np.uint8]
    deadlines: NDArray[np.uint32]

    @property
    def games(self) -> int:
        return int(self.versions.shape[1])

    def only(self, is_kept: Mask) -> "Batch":
        return self if is_kept.all() else Batch._make(each[..., is_kept] for each in self)


class Games:
    """Every game that was added, in batches that are small enough for one step."""

    def __init__(self, seats: int, indices: Indices) -> None:
        self.batches: list[Batch] = []
        self.unread: deque[memoryview] = deque()
        self._seats = seats
        self._type = result_type(seats)
        self._indices = indices
        self._batch_games = min(_BATCH_GAMES, _BATCH_COMPARISONS // (seats * (seats - 1) // 2))

    def add(self, packed: bytes) -> None:
        if len(packed) % self._type.itemsize:
            raise ValueError(f"{len(packed)} bytes are not a whole number of results for {self._seats} seats")
        if packed:
            self.unread.append(memoryview(bytes(packed)))

    def read(self) -> Batch:
        """The next of the unread games. They are in `batches` from now on."""
        parts, room = [], self._batch_games * self._type.itemsize
        while self.unread and room:
            part = self.unread.popleft()
            if len(part) > room:
                self.unread.appendleft(part[room:])
            parts.append(part[:room])
            room -= len(parts[-1])
        results = np.frombuffer(b"".join(parts), self._type)
        seats = results["seats"].T
        ids, positions = np.unique(seats["version"].ravel(), return_inverse=True)
        versions = self._indices.assign(ids.tolist())[positions].reshape(seats.shape)
        batch = Batch(versions, seats["place"].copy(), results["deadline"].copy())
        if self.batches and (last := self.batches[-1]).games + batch.games <= self._batch_games:
            self.batches[-1] = Batch(
                np.hstack([last.versions, batch.versions]),
                np.hstack([last.places, batch.places]),
                np.hstack([last.deadlines, batch.deadlines]),
            )
        else:
            self.batches.append(batch)
        return batch
