"""Reads the files of a folder that are the program's own, and notes what is left out."""

import json
import os
import stat
from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import Final

from gamehall_clients.programs.reading.bot_toml import FILE_NAME
from gamehall_clients.programs.reading.languages import MAKEFILES
from gamehall_clients.programs.reading.listing import Listing
from gamehall_proto.arena.files import (
    MAX_FILES,
    SUBMISSION_SIZES,
    File,
    Sizes,
    check_paths,
    plain_path,
    shown,
    too_many,
    too_much,
)
from gamehall_proto.arena.private_files import HALLS_DATA, PRIVATE, has_private_name, left_out_in_words, why_private
from gamehall_proto.arena.tidying import ENVIRONMENT_MARK, ENVIRONMENT_PARTS, is_clutter
from gamehall_proto.errors import HallError
from gamehall_proto.hall_files import is_data, is_data_folder

CLUTTER: Final = "not the program's"
_MAX_MANIFEST_BYTES: Final = 1 << 20


class Gathering:
    """Raises `HallError` or `OSError`."""

    def __init__(self, folder: Path, token: str, sizes: Sizes = SUBMISSION_SIZES, hidden: Container[Path] = ()) -> None:
        """What is `hidden`, by its real path, is left out unread."""
        self.files: dict[str, File] = {}
        self.left_out: dict[str, str] = {}
        """Why, by path."""
        self._top = folder.resolve()
        self._token, self._sizes, self._hidden = token, sizes, hidden
        self._links: dict[str, Path] = {}
        self._bytes = 0
        self._read_folder(self._top, "")
        self._copy_links()

    def _read_folder(self, folder: Path, prefix: str) -> None:
        names = _names_in(folder)
        is_shared_with_hall, is_environment = is_data_folder(names), ENVIRONMENT_MARK in names
        for name in names:
            source, path = folder / name, plain_path(prefix + name)
            mode = source.lstat().st_mode
            if source in self._hidden:
                self.left_out[path] = CLUTTER
            elif is_shared_with_hall and is_data(name):
                self.left_out[path] = HALLS_DATA
            elif is_environment and name in ENVIRONMENT_PARTS:
                self.left_out[path] = "a virtual environment"
            elif why := _why_left_out(source, path, mode):
                self.left_out[path] = why
            elif stat.S_ISLNK(mode):
                self._links[path] = source
            elif stat.S_ISDIR(mode):
                self._add(f"{path}/", File())
                self._read_folder(source, f"{path}/")
            else:
                self._read_file(source, path, mode)

    def _read_file(self, source: Path, path: str, mode: int) -> None:
        with source.open("rb") as stream:
            content = stream.read(self._sizes.unpacked_bytes + 1)
        if why := why_private(source.name, content, self._token):
            self.left_out[path] = why
        else:
            self._add(path, File(content, bool(mode & stat.S_IXUSR)))

    def _copy_links(self) -> None:
        """Only from what has been read, so that no link brings in what is left out."""
        read = dict(self.files)
        for path, link in self._links.items():
            target = Path(os.path.realpath(link))
            inside = plain_path(str(target.relative_to(self._top))) if target.is_relative_to(self._top) else ""
            copies = {
                path + each.removeprefix(inside): read[each] for each in read if f"{each}/".startswith(f"{inside}/")
            }
            if not copies:
                self.left_out[path] = "a link to something that is not the program's"
            for each, file in copies.items():
                self._add(each, file)

    def _add(self, path: str, file: File) -> None:
        check_paths([path, path] if path in self.files else [path])
        self.files[path] = file
        self._bytes += len(file.content)
        if len(self.files) > MAX_FILES:
            raise _with_largest(too_many(), Counter(each.partition("/")[0] for each in self.files))
        if self._bytes > self._sizes.unpacked_bytes:
            raise self.with_largest(too_much(self._sizes))

    def with_largest(self, refusal: HallError) -> HallError:
        sizes: Counter[str] = Counter()
        for path, file in self.files.items():
            sizes[path.partition("/")[0]] += len(file.content)
        return _with_largest(refusal, sizes)


def left_out_sentence(left_out: dict[str, str]) -> str:
    """What a tool has put there is the least of a surprise, so it comes last."""
    paths = sorted(left_out, key=lambda path: (left_out[path] == CLUTTER, path))
    return left_out_in_words({path: left_out[path] for path in paths})


def _names_in(folder: Path) -> list[str]:
    return sorted(each.name for each in folder.iterdir())


def _with_largest(refusal: HallError, amounts: Counter[str]) -> HallError:
    return HallError(refusal.code, f"{refusal}. The largest part is {shown(amounts.most_common(1)[0][0])}")


def _why_left_out(source: Path, path: str, mode: int) -> str:
    if is_clutter(path):
        return CLUTTER
    if has_private_name(source.name, is_folder=stat.S_ISDIR(mode)):
        return PRIVATE
    if not stat.S_ISDIR(mode):
        return "" if stat.S_ISREG(mode) or stat.S_ISLNK(mode) else "not a file"
    if is_data_folder(names := _names_in(source)):
        return HALLS_DATA
    if ENVIRONMENT_MARK in names or "conda-meta" in names:
        return "a virtual environment"
    return "only for development" if path == "node_modules" and _needs_no_modules(Listing(source.parent)) else ""


def _needs_no_modules(listing: Listing) -> bool:
    """A build has no network, so a module that the program or its build uses must come with it."""
    if "package.json" not in listing.files or listing.named(FILE_NAME, *MAKEFILES):
        return False
    try:
        manifest = json.loads(listing.start_of("package.json", _MAX_MANIFEST_BYTES) or b"")
    except (ValueError, RecursionError):
        return False
    kinds = {key for key, value in manifest.items() if value} if isinstance(manifest, dict) else set()
    return {key for key in kinds if key.lower().endswith("dependencies")} == {"devDependencies"}
