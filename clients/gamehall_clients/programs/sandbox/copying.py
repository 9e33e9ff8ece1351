"""Makes the copy of a program's folder that the sandbox shows in its place.

The folder is a stranger's, and may change while it is read. So everything in it is opened from the descriptor of the
folder that holds it, and never through a link.
"""

import errno
import os
import stat
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path, PurePath
from typing import Final, NamedTuple

from gamehall_clients.programs.launchers.launcher import BuildFailed
from gamehall_clients.programs.program import Program
from gamehall_clients.programs.sandbox.left_out import LeftOut
from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.escapes import escaped
from gamehall_proto.hall_files import START_BYTES, is_data, is_data_folder

MAX_MB: Final = 2048
MAX_FILES: Final = 100_000
"""Folders and links count too."""
MAX_DEPTH: Final = 64
_CHUNK_BYTES: Final = 1 << 20
_READ: Final = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


class _Item(NamedTuple):
    path: PurePath
    status: os.stat_result
    parent: int
    """The descriptor of the folder that holds it."""


def copy_folder(program: Program, target: Path) -> None:
    """Fill a new or empty folder. This blocks. Raises `BuildFailed`, or `ClientError` if the disk is full."""
    with _failing_at(PurePath()):
        target.mkdir(parents=True, exist_ok=True)
        target.chmod(0o755)
        left_out = LeftOut(program, target)
        # The first walk only counts, so that nothing is copied of a folder that is too large.
        for _ in _Walk(program.folder, left_out).items():
            pass
        with closing(_Walk(program.folder, left_out).items()) as items:
            folders = []
            for item in items:
                with _failing_at(item.path):
                    _copy(item, target / item.path, left_out)
                if stat.S_ISDIR(item.status.st_mode):
                    folders.append(item)
        for item in folders:
            _keep_times(target / item.path, item.status)


class _Walk:
    def __init__(self, folder: Path, left_out: LeftOut) -> None:
        self._folder, self._left_out = folder, left_out
        self._files = self._bytes = 0

    def items(self) -> Generator[_Item, None, None]:
        """A folder comes before what it holds."""
        with _opened(self._folder, os.O_RDONLY | os.O_DIRECTORY) as top:
            names = self._names_in(top)
            # A hall can be told to keep its data in the folder where it is started.
            is_shared_with_hall = is_data_folder(names)
            yield from self._below(PurePath(), top, [n for n in names if not (is_shared_with_hall and is_data(n))])

    def _below(self, folder: PurePath, parent: int, names: list[str]) -> Iterator[_Item]:
        for name in names:
            with _failing_at(path := folder / name):
                try:
                    item = _Item(path, os.stat(name, dir_fd=parent, follow_symlinks=False), parent)
                except FileNotFoundError:
                    continue
                if self._left_out.by_name(path, item.status):
                    continue
                if stat.S_ISDIR(item.status.st_mode):
                    yield from self._inside(item)
                elif stat.S_ISREG(item.status.st_mode) or stat.S_ISLNK(item.status.st_mode):
                    self._bytes += item.status.st_size
                    if self._bytes > MAX_MB << 20:
                        raise self._too_large(f"holds more than {MAX_MB:,} MB")
                    yield item

    def _inside(self, item: _Item) -> Iterator[_Item]:
        if len(item.path.parts) > MAX_DEPTH:
            raise self._too_large(f"is more than {MAX_DEPTH} folders deep")
        with _opened(item.path.name, _READ | os.O_DIRECTORY, item.parent) as folder:
            if not is_data_folder(names := self._names_in(folder)):
                yield item
                yield from self._below(item.path, folder, names)

    def _names_in(self, folder: int) -> list[str]:
        with os.scandir(folder) as found:
            names = [each.name for each in islice(found, MAX_FILES - self._files + 1)]
        self._files += len(names)
        if self._files > MAX_FILES:
            raise self._too_large(f"holds more than {MAX_FILES:,} files")
        return names

    def _too_large(self, how: str) -> BuildFailed:
        advice = "give the entry a folder of its own, or keep large files elsewhere and show them with --share"
        return BuildFailed(f"has a folder that {how} ({escaped(str(self._folder))}); {advice}")


def _copy(item: _Item, copy: Path, left_out: LeftOut) -> None:
    if stat.S_ISDIR(item.status.st_mode):
        copy.mkdir()
        copy.chmod(0o755)
    elif stat.S_ISLNK(item.status.st_mode):
        copy.symlink_to(os.readlink(item.path.name, dir_fd=item.parent))
        _keep_times(copy, item.status)
    else:
        with _opened(item.path.name, _READ, item.parent) as source:
            if not os.path.samestat(item.status, os.fstat(source)):
                raise OSError(errno.EAGAIN, "it was replaced meanwhile")
            if not left_out.by_content(item.path, item.status, os.pread(source, START_BYTES, 0)):
                _write(source, copy, item.status)


def _write(source: int, copy: Path, status: os.stat_result) -> None:
    with copy.open("xb") as stream:
        # A file that keeps growing is cut at the size that was counted.
        while chunk := os.read(source, min(_CHUNK_BYTES, status.st_size - stream.tell())):
            stream.write(chunk)
    copy.chmod(0o755 if status.st_mode & 0o111 else 0o644)
    _keep_times(copy, status)


def _keep_times(copy: Path, status: os.stat_result) -> None:
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)


@contextmanager
def _opened(path: Path | str, flags: int, parent: int | None = None) -> Iterator[int]:
    descriptor = os.open(path, flags, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _failing_at(path: PurePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ClientError(f"cannot copy the programs for the sandbox: {error.strerror}") from None
        what = f"a file {escaped(str(path)[:200])}" if path.parts else "a folder"
        raise BuildFailed(f"has {what} that cannot be copied: {error.strerror}") from None
