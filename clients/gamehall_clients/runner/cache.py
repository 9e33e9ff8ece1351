"""Keeps built versions on the disk, up to a size, and removes those that were used longest ago."""

import asyncio
import itertools
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, Generic, TypeVar

MAX_VERSIONS: Final = 4096
_BLOCK_BYTES: Final = 4096

_T = TypeVar("_T")


@dataclass
class _Item(Generic[_T]):
    folder: Path | None = None
    value: _T | None = None
    size_bytes: int = 0
    users: int = 0
    making: asyncio.Lock = field(default_factory=asyncio.Lock)


class Cache(Generic[_T]):
    """What is in use is never removed, so that alone can take it beyond its size."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._items: dict[Hashable, _Item[_T]] = {}
        """The most recently used is last."""
        self._size_bytes = 0
        self._numbers = itertools.count()
        self._abandoned: list[Path] = []
        """A thread may still have been writing to them when they were removed, so they are removed once more."""

    @asynccontextmanager
    async def using(self, key: Hashable, make: Callable[[Path], Awaitable[_T]]) -> AsyncIterator[_T]:
        """Unless it is there already, `make` fills an empty folder. If that raises, nothing is kept."""
        item = self._items[key] = self._items.pop(key, _Item())
        item.users += 1
        try:
            async with item.making:
                if item.value is None:
                    item.value = await self._make(item, make)
                    self._evict()
            yield item.value
        finally:
            item.users -= 1
            if item.value is None and not item.users:
                del self._items[key]
            self._evict()

    async def _make(self, item: _Item[_T], make: Callable[[Path], Awaitable[_T]]) -> _T:
        while self._abandoned:
            _remove(self._abandoned.pop())
        folder = self._folder / str(next(self._numbers))
        try:
            folder.mkdir(0o700, parents=True)
            value = await make(folder)
            item.folder, item.size_bytes = folder, await asyncio.to_thread(_size_on_disk, folder)
        except BaseException:
            _remove(folder)
            self._abandoned.append(folder)
            raise
        self._size_bytes += item.size_bytes
        return value

    def _evict(self) -> None:
        while self._size_bytes > self._max_bytes or len(self._items) > MAX_VERSIONS:
            if (key := next((key for key, item in self._items.items() if not item.users), None)) is None:
                return
            item = self._items.pop(key)
            self._size_bytes -= item.size_bytes
            assert item.folder
            _remove(item.folder)


def _size_on_disk(folder: Path) -> int:
    return _BLOCK_BYTES + sum(path.lstat().st_size + _BLOCK_BYTES for path in folder.rglob("*"))


def _remove(folder: Path) -> None:
    """In the background, since a game may be under way."""
    asyncio.get_running_loop().run_in_executor(None, shutil.rmtree, folder, True)
