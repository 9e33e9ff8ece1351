"""Recognises a hall's private files, wherever they lie and whichever hall made them."""

import codecs
import re
import zlib
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Final

START_BYTES: Final = 16 << 10
"""How much of a file is looked at."""
WORKBOOKS: Final = (".xlsx", ".xls", ".ods", ".numbers")
SHEETS: Final = (".csv", ".tsv", *WORKBOOKS)

_SURE_SIGNS: Final = ("admin-token", "matchmaker.lock", "record.sqlite")
_DATA: Final = (
    *_SURE_SIGNS,
    *("connections.log", "health", "ledger.json", "lock", "output", "record.sqlite-*", "secret", "spool", "srvr-*"),
)
_PRIVATE_NAMES: Final = ("admin-token", "hall.toml", *(f"tokens{suffix}" for suffix in SHEETS))
_BACKUP_MARK: Final = b'{"gamehall_backup":'
_SETTING: Final = re.compile(
    r"^[ \t]*(?:(?:base_port|referees|gateways|web_host|secret_file|registered_only|record\.url)[ \t]*="
    r"|\[(?:first_tournament|per_address)\b|\[record\][^\[]{0,2000}^[ \t]*url[ \t]*=)",
    re.MULTILINE,
)
"""Keys that a program's own settings are unlikely to have."""


def is_data_folder(names: Collection[str]) -> bool:
    """`names` are those in the folder. A referee's or a gateway's has no database."""
    return any(sign in names for sign in _SURE_SIGNS) or ("secret" in names and "spool" in names)


def is_data(name: str) -> bool:
    """Whether a hall keeps something by that name in its data folder."""
    return any(fnmatchcase(name, pattern) for pattern in _DATA)


def is_private_file(name: str, start: bytes) -> bool:
    """Whether it is a file of tokens, an admin token, a backup or a hall's settings."""
    if name.lower() in _PRIVATE_NAMES or _is_backup(start):
        return True
    is_utf_16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if is_utf_16 else "utf-8-sig", "replace")
    return _has_tokens(name, text) or (name.lower().endswith(".toml") and bool(_SETTING.search(text)))


def _has_tokens(name: str, text: str) -> bool:
    """A sheet may have a title above its headings. In any other file, a later line like that may be source code."""
    lines = text.splitlines() if name.lower().endswith(SHEETS) else text.lstrip().splitlines()[:1]
    return any({"name", "token"} <= {cell.strip(' "') for cell in re.split("[,;\t|]", line.lower())} for line in lines)


def _is_backup(start: bytes) -> bool:
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, len(_BACKUP_MARK)) == _BACKUP_MARK
    except zlib.error:
        return start.startswith(_BACKUP_MARK)
