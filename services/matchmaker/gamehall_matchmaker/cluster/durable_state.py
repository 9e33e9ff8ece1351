"""The little that a matchmaker must remember across a restart: the numbers used, its gateways, and who is muted."""

import logging
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from pydantic import BaseModel, Field, ValidationError

from gamehall_bus.errors import StartupError
from gamehall_bus.files import replace_text

FILE_NAME: Final = "ledger.json"
NUMBERS_PER_BLOCK: Final = 1_000_000
MAX_EVICTIONS: Final = 10_000

log = logging.getLogger(__name__)


class Page(BaseModel):
    version: int = 1
    hall: str = Field(default_factory=lambda: secrets.token_hex(8))
    """Tells this data folder from any other that might use the same database."""
    reserved: int = 0
    """No game or epoch has a higher number."""
    gateways: list[str] = []
    """Those that have joined and not left."""
    evicted: list[str] = []
    drained: list[str] = []
    """A drain lasts while one of these gateways does: it outlives a matchmaker, but not a restart of the hall."""
    muted: list[str] = []
    """The keys of the names."""


class DurableState:
    """Keeps its page in memory, which is enough for a simulation."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._last = page.reserved
        self._evicted = set(page.evicted)
        self.trouble = ""
        """Why the latest change is not on disk. The hall goes on meanwhile, and `save` is tried again."""

    @property
    def hall(self) -> str:
        return self._page.hall

    @property
    def muted(self) -> list[str]:
        return self._page.muted

    def set_muted(self, keys: Iterable[str]) -> None:
        """Changes nothing if it leaves `trouble`."""
        before, self._page.muted = self._page.muted, sorted(keys)
        self.save()
        if self.trouble:
            self._page.muted = before

    @property
    def reserved(self) -> int:
        return self._page.reserved

    @property
    def draining(self) -> bool:
        return bool(self._page.drained)

    def set_draining(self, draining: bool) -> None:
        if (drained := self._page.gateways if draining else []) != self._page.drained:
            self._page.drained = drained
            self.save()

    def next_number(self) -> int:
        """A number for a game or an epoch, higher than any before it."""
        self._last += 1
        if self._last > self._page.reserved:
            self._page.reserved = self._last - 1 + NUMBERS_PER_BLOCK
            self.save()
        return self._last

    def gateways(self) -> list[str]:
        return self._page.gateways

    def admit(self, gateway: str) -> None:
        if gateway not in self._page.gateways:
            self._page.gateways = [*self._page.gateways, gateway]
            self.save()

    def note_number(self, number: int) -> None:
        """Stay above a number that a node reports, in case the data folder is newer than the node."""
        self._last = max(self._last, number)

    def evict(self, gateway: str) -> None:
        """An evicted gateway's journals are out of date, and no later matchmaker may believe them."""
        self._page.evicted = [*self._page.evicted[1 - MAX_EVICTIONS :], gateway]
        self._page.gateways = [each for each in self._page.gateways if each != gateway]
        self._page.drained = [each for each in self._page.drained if each != gateway]
        self._evicted = set(self._page.evicted)
        self.save()

    def is_evicted(self, gateway: str) -> bool:
        return gateway in self._evicted

    def save(self) -> None:
        pass


class DurableStateFile(DurableState):
    """Syncs its page to the data folder. The page is small and changes rarely, so the event loop can wait for it."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / FILE_NAME
        try:
            super().__init__(Page.model_validate_json(self._path.read_bytes()) if self._path.exists() else Page())
        except (OSError, ValidationError) as error:
            raise StartupError(f"cannot read {self._path}: {str(error).splitlines()[0]}") from error

    def save(self) -> None:
        try:
            replace_text(self._path, self._page.model_dump_json())
        except OSError as error:
            if not self.trouble:
                log.error("cannot write %s, and will keep trying: %s", self._path, error.strerror)
            self.trouble = f"the data folder cannot be written: {error.strerror}"
        else:
            self.trouble = ""


def restore(data_dir: Path, reserved: int, muted: Iterable[str] = ()) -> None:
    """Keep clear of the numbers that a backup has used, and of any that the folder has used since."""
    path = data_dir / FILE_NAME
    try:
        page = Page.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        page = Page()
    page.reserved, page.drained = max(page.reserved, reserved), []
    page.muted = sorted({*page.muted, *muted})
    replace_text(path, page.model_dump_json())
