"""The folder of a publication, which holds either the earlier one or the new one, and never half of either.

The new files are written to a hidden draft inside it. Only when all are there do they change places with the old ones,
by a few renames. If the program is killed between those, the next run finishes them. A list of the files tells ours
from those that the owner has added.
"""

import fcntl
import os
import shutil
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Final, TextIO

from gamehall.publishing import layout
from gamehall_clients import ClientError

LISTING: Final = "published-files.txt"
_HEADING: Final = "# `gamehall tournament publish` wrote these files, and replaces them when it is run again.\n"
_WORK: Final = ".gamehall-draft"
_FILE_MODE: Final = 0o644
_FOLDER_MODE: Final = 0o755
"""Whatever the umask, since a web server runs as another user."""
_STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Draft:
    def __init__(self, root: Path, listing: TextIO) -> None:
        self._root = root
        self._listing = listing
        self.files = 0
        self.size = 0

    def write(self, name: str, content: bytes | str) -> None:
        path = self._root / name
        _make_folder(path.parent)
        self.size += path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(_FILE_MODE)
        self._listing.write(f"{name}\n")
        self.files += 1


@contextmanager
def replacing_publication(folder: Path) -> Iterator[Draft]:
    """What is written to the draft becomes the folder's publication, unless the block raises."""
    try:
        with _holding(folder):
            if (work := folder / _WORK).is_symlink():
                raise _in_the_way(work)
            if (work / "old").is_dir():
                _change_places(folder)
            _check(folder)
            shutil.rmtree(work, ignore_errors=True)
            try:
                work.mkdir(mode=0o700)
                _make_folder(new := work / "new")
                with (new / LISTING).open("w", encoding="utf-8") as listing:
                    listing.write(_HEADING)
                    yield Draft(new, listing)
                (new / LISTING).chmod(_FILE_MODE)
                _keep_others_files(folder, new)
                with _uninterrupted():
                    (work / "old").mkdir()
                    _change_places(folder)
            finally:
                if not ((work / "old").is_dir() and (work / "new" / LISTING).exists()):
                    shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ClientError(f"cannot write to {folder}: {error.strerror or error}") from None


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    """It exists, and no other run has it. One that was made here is removed again if it stays empty."""
    if is_new := not folder.exists():
        _make_folder(folder)
    with ExitStack() as stack:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        stack.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ClientError(f"another command is publishing to {folder}") from None
        except OSError:
            pass  # Some network file systems cannot lock a folder.
        try:
            yield
        finally:
            if is_new:
                with suppress(OSError):
                    folder.rmdir()


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir()
        path.chmod(path.stat().st_mode & 0o7000 | _FOLDER_MODE)


def _check(folder: Path) -> None:
    visible = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
    if visible and not any(_listed(folder)):
        raise ClientError(
            f"{folder} holds {visible[0]}, and is no earlier publication; give a folder that is new or empty"
        )
    for path in _walk(_replaced(folder, folder)):
        if _is_folder(path) and not os.access(path, os.W_OK):  # It could not be moved or removed, as the rest would be.
            raise ClientError(f"cannot replace {path}: you may not write to it")


def _listed(folder: Path) -> Iterator[str]:
    """The files of the publication there, if there is one. The names are only compared, and never opened."""
    if (folder / LISTING).is_file():
        with (folder / LISTING).open(encoding="utf-8", errors="replace") as listing:
            if listing.readline(len(_HEADING)) == _HEADING:
                yield LISTING
                names = (line.rstrip("\n") for line in listing)
                yield from (name for name in names if name.partition("/")[0] in layout.TOP_LEVEL)


def _replaced(folder: Path, new: Path) -> list[Path]:
    """Those of the folder's own entries that either publication has."""
    names = {name.partition("/")[0] for each in (folder, new) for name in _listed(each)}
    return [path for path in folder.iterdir() if path.name in names]


def _keep_others_files(folder: Path, new: Path) -> None:
    """What the owner has put inside the publication's folders goes into the new ones too."""
    files = set(_listed(folder))
    folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    for path in _walk(_replaced(folder, new)):
        name, is_folder = path.relative_to(folder).as_posix(), _is_folder(path)
        if name in (folders if is_folder else files):
            continue
        if os.path.lexists(kept := new / name) and not (is_folder and _is_folder(kept)):
            raise _in_the_way(path)
        _make_folder(kept if is_folder else kept.parent)
        if is_folder:
            shutil.copymode(path, kept)
        else:
            _link(path, kept)


def _in_the_way(path: Path) -> ClientError:
    return ClientError(f"{path} is no part of the earlier publication, and is in the way; move it")


def _link(path: Path, to: Path) -> None:
    try:
        os.link(path, to, follow_symlinks=False)
    except OSError:
        shutil.copy2(path, to, follow_symlinks=False)


def _walk(paths: Iterable[Path]) -> Iterator[Path]:
    """These, and all that is in them."""
    for path in paths:
        yield path
        if _is_folder(path):
            yield from _walk(path.iterdir())


def _is_folder(path: Path) -> bool:
    """A symbolic link counts as a file."""
    return path.is_dir() and not path.is_symlink()


def _change_places(folder: Path) -> None:
    """It may be repeated from any point. The listing goes last, so until then both are there to be read."""
    new, old = folder / _WORK / "new", folder / _WORK / "old"
    if not (new / LISTING).exists():
        return
    tops = {name.partition("/")[0] for name in _listed(new)}
    for path in _replaced(folder, new):
        has_moved_in = path.name in tops and not os.path.lexists(new / path.name)
        if not has_moved_in and path.name != LISTING:
            path.rename(old / path.name)
    for path in sorted(new.iterdir(), key=lambda path: path.name == LISTING):
        path.replace(folder / path.name)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
