"""Moves a program's files into the folder of its build and out again. A build is hostile, so no link is followed."""

import errno
import math
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from gamehall_clients.programs.launchers.launcher import BuildFailed
from gamehall_clients.programs.sandbox.copying import MAX_DEPTH, MAX_FILES
from gamehall_clients.programs.sandbox.spawner.messages import UNPRIVILEGED_ID
from gamehall_clients.programs.sandbox.users import User

_BLOCK_BYTES: Final = 1 << 16
"""The largest page, to which a file in memory is rounded up."""


def room_for(folder: Path) -> int:
    """The bytes that are enough to hold its files in memory."""
    return sum(status.st_size + _BLOCK_BYTES for _, status in _walk(folder))


def size_of(folder: Path) -> int:
    """Sparse files and hard links count in full, as they would in a copy."""
    return sum(status.st_size for _, status in _walk(folder))


def copy_in(sources: Path, folder: Path, owner: User | None) -> None:
    copies = list(_copy(sources, folder))
    if owner:
        os.chown(folder, owner.id, UNPRIVILEGED_ID)
        for copy in copies:
            os.lchown(copy, owner.id, UNPRIVILEGED_ID)


def copy_out(folder: Path, target: Path, max_bytes: float = math.inf, too_large: str = "") -> None:
    """Call it when every process of the build has gone."""
    folder.chmod(0o755)
    try:
        if size_of(folder) > max_bytes:
            raise BuildFailed(too_large)
        _make_folder(target)
        for _ in _copy(folder, target):
            pass
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise BuildFailed(f"built a file that cannot be kept: {error.strerror}") from None
        raise


def make_mount_points(copy: Path, folder: Path, paths: Iterable[Path]) -> None:
    """Make a place in the read-only copy of a folder for each of the host's paths that is shown inside it."""
    for path in paths:
        place, parts = copy, path.relative_to(folder).parts
        for part in parts[:-1]:
            _make_folder(place := place / part)
        place /= parts[-1]
        if path.is_dir() and not path.is_symlink():
            _make_folder(place)
            continue
        shutil.rmtree(place, ignore_errors=True)
        place.unlink(missing_ok=True)
        if path.is_symlink():
            place.symlink_to(path.readlink())
        else:
            place.touch()


def _make_folder(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        path.mkdir()
        path.chmod(0o755)


def _copy(folder: Path, target: Path) -> Iterator[Path]:
    """Pipes and sockets are left out. Times are kept, for `make` and for Python's compiled files."""
    for path, status in _walk(folder):
        copy = target / path.relative_to(folder)
        if stat.S_ISDIR(status.st_mode):
            if copy.is_dir():  # Something is mounted on or below it.
                continue
            _make_folder(copy)
        elif os.path.lexists(copy):
            continue
        elif stat.S_ISLNK(status.st_mode):
            copy.symlink_to(path.readlink())
        elif stat.S_ISREG(status.st_mode):
            path.chmod(mode := 0o755 if status.st_mode & 0o111 else 0o644)
            shutil.copyfile(path, copy)
            copy.chmod(mode)
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        else:
            continue
        yield copy


def _walk(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """A folder comes before what it holds, and is made readable first."""
    waiting, count, device = [(folder, 0)], 0, folder.stat().st_dev
    while waiting:
        parent, depth = waiting.pop()
        for path in parent.iterdir():
            if (count := count + 1) > MAX_FILES or depth > MAX_DEPTH:
                raise BuildFailed(f"has more than {MAX_FILES:,} files, or {MAX_DEPTH} levels of folders, once built")
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                if status.st_dev != device:  # A folder of the host's, which is shown inside the program's.
                    continue
                path.chmod(0o755)
                waiting.append((path, depth + 1))
            yield path, status
