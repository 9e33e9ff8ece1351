"""The little that a matchmaker must remember across a restart: the numbers used, and its gateways past and present."""

import os
from pathlib import Path
from typing import Final

from pydantic import BaseModel, ValidationError

from gamehall_bus.errors import StartupError

NUMBERS_PER_BLOCK: Final = 1_000_000
MAX_EVICTIONS: Final = 10_000


class Page(BaseModel):
    version: int = 1
    reserved: int = 0
    """No game or epoch has a higher number."""
    gateways: list[str] = []
    """Those that have joined and not left."""
    evicted: list[str] = []


class Ledger:
    """Keeps its page in memory, which is enough for a simulation."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._last = page.reserved
        self._evicted = set(page.evicted)

    def next_number(self) -> int:
        """A number for a game or an epoch, higher than any before it."""
        self._last += 1
        if self._last > self._page.reserved:
            self._page.reserved = self._last - 1 + NUMBERS_PER_BLOCK
            self._save()
        return self._last

    def gateways(self) -> list[str]:
        return self._page.gateways

    def admit(self, gateway: str) -> None:
        if gateway not in self._page.gateways:
            self._page.gateways = [*self._page.gateways, gateway]
            self._save()

    def note_number(self, number: int) -> None:
        """Stay above a number that a node reports, in case the data folder is newer than the node."""
        self._last = max(self._last, number)

    def evict(self, gateway: str) -> None:
        """An evicted gateway's journals are out of date, and no later matchmaker may believe them."""
        self._page.evicted = [*self._page.evicted[1 - MAX_EVICTIONS :], gateway]
        self._page.gateways = [each for each in self._page.gateways if each != gateway]
        self._evicted = set(self._page.evicted)
        self._save()

    def is_evicted(self, gateway: str) -> bool:
        return gateway in self._evicted

    def _save(self) -> None:
        pass


class FileLedger(Ledger):
    """Syncs its page to the data folder. The page is small and changes rarely, so the event loop can wait for it."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "ledger.json"
        try:
            data_dir.mkdir(parents=True, exist_ok=True)
            super().__init__(Page.model_validate_json(self._path.read_bytes()) if self._path.exists() else Page())
        except (OSError, ValidationError) as error:
            raise StartupError(f"cannot read {self._path}: {str(error).splitlines()[0]}") from error

    def _save(self) -> None:
        draft = self._path.with_suffix(".new")
        with draft.open("w") as file:
            file.write(self._page.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        folder = os.open(self._path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
