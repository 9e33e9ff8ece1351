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
    """On one line, and with `Lee, Ann` turned into `Ann Lee`."""
    last, *rest = (part.strip() for part in cell.split(","))
    if len(rest) == 1 and not _SUFFIX.fullmatch(rest[0]):
        cell = f"{rest[0]} {last}"
    return tidied(cell)


def tidied(full_name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", full_name)).split())


def login_for(full_name: str, identity: str = "") -> str:
    """Initials and a code, such as `al-k3f7xq2`. A login is public, so it must not spell the name out.

    It depends on this person alone, so no change to the rest of the roster alters it. Tokens and ratings belong to
    it, so it must stay the same in every release. It is in ASCII, which anyone can type and every protocol carries.
    """
    words = unicodedata.normalize("NFKD", visible(full_name)).casefold().split()
    initials = "".join(word[0] for word in words[:1] + words[1:][-1:] if "a" <= word[0] <= "z")
    digest = hashlib.sha256(key_of(f"{full_name}\n{identity}").encode(errors="replace")).digest()
    return f"{initials or 'p'}-{base64.b32encode(digest).decode().lower()[:_CODE_CHARACTERS]}"
