"""The files of a submission: their limits, the paths that they may have, and their digest."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Final, NamedTuple, TypeAlias

from gamehall_proto.errors import HallError
from gamehall_proto.escapes import escaped, shortened
from gamehall_proto.names import is_plain

MAX_SENT_BYTES: Final = 16 << 20
MAX_UNPACKED_BYTES: Final = 64 << 20
MAX_FILES: Final = 2000
"""Folders count too."""
MAX_DEPTH: Final = 20
MAX_NAME_BYTES: Final = 200
MAX_PATH_BYTES: Final = 500

_DRIVE: Final = re.compile("(?:^|/)[A-Za-z]:")
_ADVICE: Final = "leave out what the program does not need"


class Sizes(NamedTuple):
    """The most that one program's files may come to."""

    of_what: str
    sent_bytes: int
    unpacked_bytes: int
    compression: int | None = None
    """The zip's level, if not the usual one."""


SUBMISSION_SIZES: Final = Sizes("a submission", MAX_SENT_BYTES, MAX_UNPACKED_BYTES)
MATCH_SIZES: Final = Sizes("a match's program", 256 << 20, 512 << 20, compression=1)
"""An engine brings its network, which a higher level makes hardly smaller in five times as long."""


class File(NamedTuple):
    content: bytes = b""
    is_executable: bool = False


Files: TypeAlias = Mapping[str, File]
"""By path. One that ends with a slash is an empty folder."""


def shown(path: str) -> str:
    return escaped(shortened(path, 100))


def too_large(sizes: Sizes = SUBMISSION_SIZES) -> HallError:
    return HallError("too_large", f"{sizes.of_what} has at most {sizes.sent_bytes >> 20} MB as a zip; {_ADVICE}")


def too_much(sizes: Sizes = SUBMISSION_SIZES) -> HallError:
    return HallError("too_large", f"{sizes.of_what} has at most {sizes.unpacked_bytes >> 20} MB unpacked; {_ADVICE}")


def too_many() -> HallError:
    return HallError("too_large", f"a submission has at most {MAX_FILES:,} files and folders; {_ADVICE}")


def plain_path(given: str) -> str:
    """The one spelling of a path, whichever system wrote it. The top folder's is empty. Raises `HallError`."""
    path = unicodedata.normalize("NFC", given).replace("\\", "/")
    names = [name for name in path.split("/") if name not in ("", ".")]
    if names and (path.startswith("/") or ".." in names or _DRIVE.search(path)):
        raise HallError("bad_request", f"the path {shown(given)} leads outside the program's folder")
    return "/".join(names) + ("/" if names and path.endswith("/") else "")


def check_paths(paths: Collection[str]) -> None:
    """Whether these plain paths can all be made in one folder, also where letter case is ignored."""
    if len(paths) > MAX_FILES:
        raise too_many()
    folders: set[str] = set()
    files: dict[str, str] = {}
    for path in paths:
        _check_path(path)
        folders.update(folder.casefold() for folder in folders_above(path))
        if path.endswith("/"):
            continue
        if (other := files.get(path.casefold())) is not None:
            how = "is there twice" if other == path else f"and {shown(other)} differ only in letter case"
            raise HallError("bad_request", f"the file {shown(path)} {how}; keep one")
        files[path.casefold()] = path
    if clashes := [path for key, path in files.items() if f"{key}/" in folders]:
        raise HallError("bad_request", f"{shown(clashes[0])} is the name of a file and of a folder; rename one")
    if len(files) + len(folders) > MAX_FILES:
        raise too_many()


def folders_above(path: str) -> list[str]:
    """Each with its slash. A folder is among its own."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def digest_of(files: Files) -> str:
    """A SHA-256 of the paths, the contents and the executable bits, and so not of how they were compressed."""
    digest = hashlib.sha256()
    for path, file in sorted(files.items()):
        digest.update(f"{path}\0{file.is_executable:d}\0{len(file.content)}\0".encode())
        digest.update(file.content)
    return digest.hexdigest()


def _check_path(path: str) -> None:
    names = path.removesuffix("/").split("/")
    if not is_plain(path):
        problem = "has a character that cannot be printed; rename it"
    elif len(names) > MAX_DEPTH:
        problem = f"is more than {MAX_DEPTH} folders deep"
    elif len(path.encode()) > MAX_PATH_BYTES or any(len(name.encode()) > MAX_NAME_BYTES for name in names):
        problem = f"is too long: a name has at most {MAX_NAME_BYTES} bytes, and a path {MAX_PATH_BYTES}"
    else:
        return
    raise HallError("bad_request", f"the path {shown(path)} {problem}")
