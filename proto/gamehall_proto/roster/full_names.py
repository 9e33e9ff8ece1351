"""People's full names, and the logins that are made from them."""

import base64
import hashlib
import re
import unicodedata
from typing import Final

from gamehall_proto.names import key_of, visible

_CODE_CHARACTERS: Final = 7
"""Among 5,000 people with the same initials, two share a code in one roster of 2,700."""
_SUFFIX: Final = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_DIRECTION_MARKS: Final = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\xad]")


def full_name_of(cell: str) -> str:
    """On one line, with `Lee, Ann` turned into `Ann Lee`, and `King, Jr., Martin` into `Martin King, Jr.`."""
    parts = [part.strip() for part in cell.split(",")]
    if len(names := without_suffixes(parts)) == 2:
        cell = ", ".join([f"{names[1]} {names[0]}", *(part for part in parts if part not in names)])
    return tidied(cell)


def without_suffixes(parts: list[str]) -> list[str]:
    """Of what stands between a full name's commas."""
    return parts[:1] + [part for part in parts[1:] if not _SUFFIX.fullmatch(part)]


def tidied(full_name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", full_name)).split())


def login_for(full_name: str, identity: str = "") -> str:
    """Initials and a code, such as `al-k3f7xq2`. A login is public, so it must not give the name away.

    It depends on this person alone, so no change to the rest of the roster alters it. Tokens and ratings belong to
    it, so it must stay the same in every release. It is in ASCII, which anyone can type and every protocol carries.
    """
    words = unicodedata.normalize("NFKD", visible(full_name)).casefold().split()
    initials = "".join(word[0] for word in words[:1] + words[1:][-1:] if "a" <= word[0] <= "z")
    digest = hashlib.sha256(key_of(f"{full_name}\n{identity}").encode(errors="replace")).digest()
    return f"{initials or 'p'}-{base64.b32encode(digest).decode().lower()[:_CODE_CHARACTERS]}"
