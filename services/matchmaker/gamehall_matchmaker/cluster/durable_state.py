"""The little that a matchmaker must remember across a restart, such as the numbers used and who is muted."""

import logging
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from pydantic import BaseModel, Field, ValidationError

from gamehall_bus.errors import StartupError
from gamehall_bus.files import replace_text
from gamehall_proto.validation import explain

FILE_NAME: Final = "ledger.json"
NUMBERS_PER_BLOCK: Final = 1_000_000
MAX_EVICTIONS: Final = 10_000
MAX_EXTRA_GAMES: Final = 200

log = logging.getLogger(__name__)


class SavedState(BaseModel):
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
    extra_games: list[str] = []
    """Those that the hall has ever hosted, the latest first. A family has too many games to describe them all."""


class DurableState:
    """Keeps the state in memory, which is enough for a simulation."""

    def __init__(self, saved: SavedState) -> None:
        self._saved = saved
        self._last = saved.reserved
        self._evicted = set(saved.evicted)
        self.trouble = ""
        """Why the latest change is not on disk. The hall goes on meanwhile, and `save` is tried again."""

    @property
    def hall(self) -> str:
        return self._saved.hall

    @property
    def muted(self) -> list[str]:
        return self._saved.muted

    def set_muted(self, keys: Iterable[str]) -> None:
        """Changes nothing if it leaves `trouble`."""
        before, self._saved.muted = self._saved.muted, sorted(keys)
        self.save()
        if self.trouble:
            self._saved.muted = before

    def remember_extra_games(self, hosted: Iterable[str]) -> list[str]:
        """Gives these and those of earlier times."""
        games = list(dict.fromkeys([*hosted, *self._saved.extra_games]))[:MAX_EXTRA_GAMES]
        if games != self._saved.extra_games:
            self._saved.extra_games = games
            self.save()
        return games

    @property
    def reserved(self) -> int:
        return self._saved.reserved

    @property
    def last_number(self) -> int:
        """No game so far has a higher one."""
        return self._last

    @property
    def draining(self) -> bool:
        return bool(self._saved.drained)

    def set_draining(self, draining: bool) -> None:
        if (drained := self._saved.gateways if draining else []) != self._saved.drained:
            self._saved.drained = drained
            self.save()

    def next_number(self) -> int:
        """A number for a game or an epoch, higher than any before it."""
        self._last += 1
        if self._last > self._saved.reserved:
            self._saved.reserved = self._last - 1 + NUMBERS_PER_BLOCK
            self.save()
        return self._last

    def gateways(self) -> list[str]:
        return self._saved.gateways

    def admit(self, gateway: str) -> None:
        if gateway not in self._saved.gateways:
            self._saved.gateways = [*self._saved.gateways, gateway]
            self.save()

    def note_number(self, number: int) -> None:
        """Stay above a number that a node reports, in case the data folder is newer than the node."""
        self._last = max(self._last, number)

    def evict(self, gateway: str) -> None:
        """An evicted gateway's journals are out of date, and no later matchmaker may believe them."""
        self._saved.evicted = [*self._saved.evicted[1 - MAX_EVICTIONS :], gateway]
        self._saved.gateways = [each for each in self._saved.gateways if each != gateway]
        self._saved.drained = [each for each in self._saved.drained if each != gateway]
        self._evicted = set(self._saved.evicted)
        self.save()

    def is_evicted(self, gateway: str) -> bool:
        return gateway in self._evicted

    def save(self) -> None:
        pass


class DurableStateFile(DurableState):
    """Syncs the state to the data folder. It is small and changes rarely, so the event loop can wait for it."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / FILE_NAME
        try:
            super().__init__(
                SavedState.model_validate_json(self._path.read_bytes()) if self._path.exists() else SavedState()
            )
        except OSError as error:
            raise StartupError(f"cannot read {self._path}: {error.strerror}") from error
        except ValidationError as error:
            raise StartupError(f"cannot read {self._path}: {explain(error)}") from error

    def save(self) -> None:
        try:
            replace_text(self._path, self._saved.model_dump_json())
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
        saved = SavedState.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        saved = SavedState()
    saved.reserved, saved.drained = max(saved.reserved, reserved), []
    saved.muted = sorted({*saved.muted, *muted})
    replace_text(path, saved.model_dump_json())
