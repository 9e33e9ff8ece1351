"""A submission as the hall keeps it: a zip that depends only on its files' paths, contents and executable bits.

Each function raises `HallError`, with a message for the entrant.
"""

import io
import os
import re
import stat
import time
from pathlib import Path
from typing import Final, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from gamehall_proto.arena.files import (
    SUBMISSION_SIZES,
    File,
    Files,
    Sizes,
    check_paths,
    digest_of,
    plain_path,
    shown,
    too_large,
    too_much,
)
from gamehall_proto.arena.private_files import left_out_in_words, without_private
from gamehall_proto.arena.tidying import ENVIRONMENT_MARK, is_clutter, tidied, unwrapped
from gamehall_proto.arena.zips import read_zip, refuse_other_archive
from gamehall_proto.errors import HallError

_ARCHIVE_NAME: Final = re.compile(r"\.(?:zip|tar|tgz|tar\.\w+|7z|rar)\Z", re.IGNORECASE)
_COMPILED_NAME: Final = re.compile(r"\.(?:o|a|class|jar|exe)\Z")
_COMPILED_STARTS: Final = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_UNIX: Final = 3
_AGE_S: Final = 60


class Archive(NamedTuple):
    data: bytes
    """A zip, within the `Sizes` that it was packed for."""
    digest: str
    """Of the files, and not of `data`, which another release of zlib may compress otherwise."""


class Packed(NamedTuple):
    archive: Archive
    left_out: str
    """A sentence that says what and why, or nothing."""


def read_upload(data: bytes, file_name: str = "", sizes: Sizes = SUBMISSION_SIZES) -> Files:
    """What is in a zip, or else the one file of that name."""
    if len(data) > sizes.sent_bytes:
        raise too_large(sizes)
    if not data:
        raise HallError("bad_request", "the submission is empty")
    if not file_name or _ARCHIVE_NAME.search(file_name):
        return read_zip(data, sizes)
    refuse_other_archive(data)
    name = plain_path(file_name).rpartition("/")[2]
    return {} if name in ("", ENVIRONMENT_MARK) or is_clutter(name) else {name: File(data)}


def pack(files: Files, sizes: Sizes = SUBMISSION_SIZES) -> Archive:
    """The paths are plain ones. Reading the result and packing it again gives the same."""
    check_paths(files)
    if sum(len(file.content) for file in files.values()) > sizes.unpacked_bytes:
        raise too_much(sizes)
    files = tidied(files)
    if not (paths := [path for path in files if not path.endswith("/")]):
        raise HallError("bad_request", "the submission is empty: it has no file of a program")
    if all(map(_ARCHIVE_NAME.search, paths)):
        advice = "unpack that, and send what is in it"
        raise HallError("bad_request", f"the submission holds only another archive, {shown(paths[0])}; {advice}")
    if len(data := zipped(files, sizes.compression)) > sizes.sent_bytes:
        raise too_large(sizes)
    return Archive(data, digest_of(files))


def repack(data: bytes, file_name: str = "") -> Archive:
    return pack(read_upload(data, file_name))


def pack_upload(data: bytes, file_name: str, token: str) -> Packed:
    """As the hall stores it: without private files, or any that holds the uploader's token."""
    files, left_out = without_private(unwrapped(read_upload(data, file_name)), token)
    sentence = left_out_in_words(left_out)
    try:
        return Packed(pack(files), sentence)
    except HallError as error:
        raise HallError(error.code, f"{error}. {sentence}" if sentence else str(error)) from None


def zipped(files: Files, compression: int | None = None) -> bytes:
    """Just as they are."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for path, file in sorted(files.items()):
            entry = ZipInfo(path)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFDIR | 0o755 if entry.is_dir() else stat.S_IFREG | _mode(file)) << 16
            archive.writestr(entry, file.content, ZIP_DEFLATED if file.content else None, compression)
    return data.getvalue()


def unpack(data: bytes, folder: Path, digest: str = "", sizes: Sizes = SUBMISSION_SIZES) -> None:
    """Fill a new or empty folder from an `Archive`'s data, which is checked again. It may also raise `OSError`."""
    files = read_upload(data, sizes=sizes)
    if digest and digest_of(files) != digest:
        raise HallError("bad_request", "the files are not those that were submitted")
    folder.mkdir(parents=True, exist_ok=True)
    now = time.time()
    for path, file in files.items():
        target = folder / path
        (target if path.endswith("/") else target.parent).mkdir(parents=True, exist_ok=True)
        if not path.endswith("/"):
            with target.open("xb") as stream:
                stream.write(file.content)
            target.chmod(_mode(file))
            # What the entrant once compiled must look older than its sources, or `make` would keep it.
            os.utime(target, (now, now - _AGE_S * (2 if is_compiled(path, file.content) else 1)))


def is_compiled(path: str, start: bytes) -> bool:
    """Whether a compiler made the file, by its name and its first four bytes or more."""
    return bool(_COMPILED_NAME.search(path)) or start.startswith(_COMPILED_STARTS)


def _mode(file: File) -> int:
    return 0o755 if file.is_executable else 0o644
