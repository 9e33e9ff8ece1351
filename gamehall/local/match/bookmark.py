"""What the command keeps of a match between runs: how to find it in its hall, and what it has written of it."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gamehall_bus.files import make_private_folder, replace_text
from gamehall_clients import ClientError


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Write(_Stored):
    offset: int = Field(ge=0, lt=2**62)
    size: int = Field(ge=0, lt=2**30)
    digest: str
    pairs: int
    """That the file has with it."""


class Written(_Stored):
    """Of one file of games."""

    pairs: int = 0
    pending: Write | None = None
    """It was about to be made, and may have been, in whole or in part."""


class _Marks(_Stored):
    nonce: str = Field(default_factory=secrets.token_hex)
    seed: int = Field(default_factory=lambda: secrets.randbits(32))
    state: Literal["unfinished", "capped", "over"] = "unfinished"
    games: int = 0
    """The cap at which it ended with no verdict."""
    files: dict[str, Written] = {}


class AlreadyRunning(ClientError):
    """Another command has the bookmark."""


class Bookmark:
    def __init__(self, path: Path, marks: _Marks, abandoned: str = "") -> None:
        self._path, self._marks = path, marks
        self.abandoned = abandoned
        """The nonce of the unfinished match that this one replaces, if any."""
        self._changing = Lock()

    @property
    def nonce(self) -> str:
        """A hall that is asked again to create a tournament with it gives the one that it has."""
        return self._marks.nonce

    @property
    def seed(self) -> int:
        """For the order of the openings, if the user gave none."""
        return self._marks.seed

    def save(self) -> None:
        self._change()

    def written(self, file: str) -> Written:
        return self._marks.files.get(file, Written())

    def note_written(self, file: str, written: Written) -> None:
        self._change(files={**self._marks.files, file: written})

    def note_begun(self, *, is_new: bool) -> None:
        """A match that its hall has lost begins again, so the files have none of its games."""
        self._change(state="unfinished", files={} if is_new else self._marks.files)

    def note_end(self, undecided_at: int | None) -> None:
        """The same command then starts a new match, unless it asks for more games than an undecided one had."""
        self._change(state="over" if undecided_at is None else "capped", games=undecided_at or 0)

    def _change(self, **fields: Any) -> None:
        with self._changing:
            self._marks = self._marks.model_copy(update=fields)
            try:
                replace_text(self._path, self._marks.model_dump_json())
            except OSError as error:
                raise ClientError(f"cannot write {self._path}: {error.strerror}") from None


@contextmanager
def open_bookmark(folder: Path, key: str, games: int, *, afresh: bool, to_show: bool = False) -> Iterator[Bookmark]:
    """That of the match to go on with, or else a new one, which replaces the old only once something is noted.

    With `to_show`, a match that is over is not replaced either.
    """
    path = folder / f"match-{key}.json"
    with ExitStack() as stack:
        try:
            make_private_folder(folder)
            fcntl.flock(stack.enter_context(path.with_suffix(".lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            old = _Marks.model_validate_json(path.read_bytes()) if path.exists() else None
        except BlockingIOError:
            raise AlreadyRunning(f"this match is already running, in {folder}") from None
        except OSError as error:
            raise ClientError(f"cannot use {folder} as the data folder: {error.strerror}") from None
        except ValidationError:
            if not afresh:
                raise ClientError(f"{path} is damaged, so its match cannot go on; give --fresh") from None
            old = None
        if (
            old
            and not afresh
            and (to_show or old.state == "unfinished" or (old.state == "capped" and games > old.games))
        ):
            yield Bookmark(path, old)
        else:
            yield Bookmark(path, _Marks(), abandoned=old.nonce if old and old.state == "unfinished" else "")
