"""The secrets that are left out of a submission. The hall does that, and `gamehall submit` does not even send them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from gamehall_proto.arena.files import Files, shown
from gamehall_proto.hall_files import START_BYTES, is_data, is_data_folder, is_private_file

PRIVATE: Final = "private"
HALLS_DATA: Final = "a hall's data"
_SECRET_NAME: Final = re.compile(r"\.env(?:\..*|rc)?|\.ssh|\.netrc|(?:.*[._-])?token", re.IGNORECASE)
_PRIVATE_KEY: Final = re.compile(rb"^-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----", re.MULTILINE)
_MIN_TOKEN_BYTES: Final = 16
"""A shorter one may be in a file by chance."""
_MAX_SHOWN: Final = 10


def has_private_name(name: str, *, is_folder: bool) -> bool:
    return bool(_SECRET_NAME.fullmatch(name)) and (name.startswith(".") or not is_folder)


def why_private(name: str, content: bytes, token: str) -> str:
    """By what is in the file. It is empty if the file may be kept."""
    if is_private_file(name, start := content[:START_BYTES]) or _PRIVATE_KEY.search(start):
        return PRIVATE
    secret = token.encode(errors="replace")
    return "it holds your token" if len(secret) >= _MIN_TOKEN_BYTES and secret in content else ""


def without_private(files: Files, token: str) -> tuple[Files, dict[str, str]]:
    """The files to keep, and by path why the others are left out."""
    names_in: dict[str, set[str]] = defaultdict(set)
    for path in files:
        names = path.removesuffix("/").split("/")
        for depth, name in enumerate(names):
            names_in["/".join(names[:depth])].add(name)
    kept, left_out = {}, {}
    for path, file in files.items():
        if found := _private_part(path, names_in):
            left_out[found[0]] = found[1]
        elif why := why_private(path.rpartition("/")[2], file.content, token):
            left_out[path] = why
        else:
            kept[path] = file
    return kept, left_out


def left_out_in_words(left_out: Mapping[str, str]) -> str:
    """A sentence, or nothing."""
    items = [f"{shown(path)} ({why})" for path, why in list(left_out.items())[:_MAX_SHOWN]]
    more = f", and {len(left_out) - _MAX_SHOWN} more" if len(left_out) > _MAX_SHOWN else ""
    return f"Left out: {', '.join(items)}{more}." if items else ""


def _private_part(path: str, names_in: Mapping[str, set[str]]) -> tuple[str, str] | None:
    """The file or the outermost folder above it that is private by its name or its place, and why."""
    names = path.removesuffix("/").split("/")
    if is_data(names[0]) and is_data_folder(names_in[""]):
        return names[0], HALLS_DATA
    for depth, name in enumerate(names, 1):
        part = "/".join(names[:depth])
        if has_private_name(name, is_folder=part != path):
            return part, PRIVATE
        if is_data_folder(names_in.get(part, ())):
            return part, HALLS_DATA
    return None
