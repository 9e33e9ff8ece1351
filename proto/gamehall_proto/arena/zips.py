"""Reads a stranger's zip, within the limits of a submission."""

import io
import re
import stat
import struct
import zlib
from contextlib import suppress
from typing import Final
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gamehall_proto.arena.files import (
    SUBMISSION_SIZES,
    File,
    Files,
    Sizes,
    check_paths,
    plain_path,
    shown,
    too_many,
    too_much,
)
from gamehall_proto.arena.tidying import ENVIRONMENT_MARK, ENVIRONMENT_PARTS, is_clutter
from gamehall_proto.errors import HallError

MAX_ENTRIES: Final = 50_000
"""With those that are left out. `zipfile` lists them all in memory before any can be looked at."""

_ENTRY_MARK: Final = b"PK\x01\x02"
_ENCRYPTED: Final = 0x1
_UTF_8: Final = 0x800
_DOS_FOLDER: Final = 0x10
_MAX_ENVIRONMENTS: Final = 20
_CHUNK_BYTES: Final = 1 << 20
_OTHER_ARCHIVES: Final = {
    "tar.gz": rb"\x1f\x8b",
    "tar.bz2": rb"BZh[1-9]1AY&SY",
    "tar.xz": rb"\xfd7zXZ\0",
    "tar.zst": rb"\x28\xb5\x2f\xfd",
    "tar": rb"(?s).{257}ustar[\0 ]",
    "rar": rb"Rar!\x1a\x07",
    "7z": rb"7z\xbc\xaf\x27\x1c",
}
_DAMAGE: Final = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, NotImplementedError)


def read_zip(data: bytes, sizes: Sizes = SUBMISSION_SIZES) -> Files:
    """Clutter and virtual environments are left out unread. Raises `HallError`."""
    refuse_other_archive(data)
    if not data.startswith(b"PK"):
        raise HallError("bad_request", "this is not a zip; send a zip of the program's folder, or one source file")
    if data.count(_ENTRY_MARK) > MAX_ENTRIES:
        raise too_many()
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            files, room = {}, sizes.unpacked_bytes
            for path, entry in _wanted(archive):
                files[path] = File() if path.endswith("/") else _read(archive, path, entry, room, sizes)
                room -= len(files[path].content)
            return files
    except _DAMAGE:
        raise HallError("bad_request", "the zip is damaged or cut short; make it again") from None


def refuse_other_archive(data: bytes) -> None:
    for kind, start in _OTHER_ARCHIVES.items():
        if re.match(start, data):
            raise HallError("bad_request", f"this is a {kind} archive; send a zip of the program's folder instead")


def _wanted(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    entries = [(path, entry) for entry in archive.infolist() if (path := _path_of(entry)) and not is_clutter(path)]
    marks = [path for path, _ in entries if path.rpartition("/")[2] == ENVIRONMENT_MARK]
    if len(marks) > _MAX_ENVIRONMENTS:
        raise too_many()
    tops = [mark.removesuffix(ENVIRONMENT_MARK) for mark in marks]
    parts = tuple(f"{top}{part}/" for top in tops for part in ENVIRONMENT_PARTS)
    entries = [(path, entry) for path, entry in entries if path not in tops and not f"{path}/".startswith(parts)]
    check_paths([path for path, _ in entries])
    return entries


def _path_of(entry: ZipInfo) -> str:
    name = entry.orig_filename
    if not entry.flag_bits & _UTF_8:
        # macOS and `zip` write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    is_folder = not entry.file_size and (entry.external_attr & _DOS_FOLDER or stat.S_ISDIR(entry.external_attr >> 16))
    return plain_path(f"{name}/" if is_folder else name)


def _read(archive: ZipFile, path: str, entry: ZipInfo, room: int, sizes: Sizes) -> File:
    mode = entry.external_attr >> 16
    if stat.S_ISLNK(mode):
        raise HallError("bad_request", f"{shown(path)} is a link; put the file itself in its place")
    if entry.flag_bits & _ENCRYPTED:
        raise HallError("bad_request", "the zip is encrypted; make it again without a password")
    # Of the other methods, `zipfile` unpacks any amount in one step.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        advice = "make it again with Deflate, as `zip -r`, Windows Explorer and macOS Finder do"
        raise HallError("bad_request", f"the zip uses a kind of compression that the hall does not read; {advice}")
    content = io.BytesIO()
    with archive.open(entry) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            if content.tell() + len(chunk) > room:
                raise too_much(sizes)
            content.write(chunk)
    return File(content.getvalue(), bool(mode & stat.S_IXUSR))
