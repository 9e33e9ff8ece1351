"""A folder of this runner's own, which the next runner removes if this one is killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from gamehall_clients.sdk.dial import ClientError

_PREFIX: Final = "gamehall-runner-work-"


@contextmanager
def work_folder(parent: Path) -> Iterator[Path]:
    """Many runners may have the same `parent`. Raises `ClientError`."""
    with ExitStack() as stack:
        try:
            parent.mkdir(0o700, parents=True, exist_ok=True)
            _remove_those_left(parent)
            folder = _new_folder(parent, stack)
        except OSError as error:
            raise ClientError(f"cannot make a work folder in {parent}: {error.strerror}") from None
        yield folder


def place_among_neighbours(folder: Path) -> tuple[int, int]:
    """This runner's place among the live ones that have the same parent folder, and how many they are."""
    live = sorted({folder, *_remove_those_left(folder.parent)})
    return live.index(folder), len(live)


def _remove_those_left(parent: Path) -> list[Path]:
    """Returns the folders that are in use."""
    in_use = []
    for folder in parent.glob(f"{_PREFIX}*"):
        try:
            with _held(folder):
                pass
        except BlockingIOError:
            in_use.append(folder)
        except OSError:
            continue
    return in_use


def _new_folder(parent: Path, stack: ExitStack) -> Path:
    while True:  # Another runner that is starting may remove it before it is locked.
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent.absolute()))
        with suppress(BlockingIOError, FileNotFoundError):
            stack.enter_context(_held(folder))
            if folder.exists():
                return folder


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Locks it, and removes it in the end. Raises `BlockingIOError` if it is in use."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.close(descriptor)
