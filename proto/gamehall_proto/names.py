"""What a player may be called."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from itertools import count
from typing import Final

from gamehall_proto.errors import HallError

MAX_NAME_CHARACTERS: Final = 32
UNNAMED: Final = "#unnamed"
"""Stands for the connections that gave no name. No player can have it."""
_NUMBER_SIGNS: Final = "#\N{SMALL NUMBER SIGN}\N{FULLWIDTH NUMBER SIGN}"  # All have the same key.
_JOINERS: Final = "\u200c\u200d\u180e"  # Invisible, but Persian, Indic and Mongolian writing needs them.
_INVISIBLE: Final = re.compile(
    # Unicode's default-ignorable code points.
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
    # Others that are drawn as a gap, or not at all.
    "\u2800\u303f\ufffc\U00013441\U00013442\U00016fe4\U0001d159]"
)


def is_plain(text: str) -> bool:
    """Whether text is free of line ends, terminal escapes and other control characters."""
    return text.isprintable() or all(c.isprintable() or c in _JOINERS or unicodedata.category(c) == "Zs" for c in text)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def key_of(name: str) -> str:
    """Two names with the same key are one name."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFKC", visible(name)).casefold()


def check_name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME_CHARACTERS:
        raise HallError("bad_name", f"a name has 1 to {MAX_NAME_CHARACTERS} characters, not {len(name)}")
    if not all(map(_is_allowed, name)):
        raise HallError("bad_name", "a name has no spaces, control characters or #")
    if not visible(name):
        raise HallError("bad_name", "a name has at least one character that can be seen")
    return name


def fit_name(text: str) -> str:
    """The nearest valid name, for protocols that cannot refuse one."""
    name = "".join(c if _is_allowed(c) else "_" for c in text.strip()[:MAX_NAME_CHARACTERS])
    return name if visible(name) else "guest"


def numbered(name: str, number: int) -> str:
    suffix = f"-{number}"
    return name[: MAX_NAME_CHARACTERS - len(suffix)] + suffix


def told_apart(names: Iterable[str]) -> dict[str, str]:
    """A new name for each that is blank, or that only its invisible characters set apart from another."""
    plain_first = sorted(names, key=lambda name: (visible(name) != name, name))
    name_by_key = {key_of(name): name for name in reversed(plain_first) if visible(name)}
    new_names = {}
    for name in plain_first:
        if name_by_key.get(key_of(name)) != name and visible(name) != name:
            candidates = (numbered(fit_name(visible(name)), number) for number in count(2))
            new_names[name] = new = next(each for each in candidates if key_of(each) not in name_by_key)
            name_by_key[key_of(new)] = new
    return new_names


def random_player(kind: str) -> str:
    """The house player that plays this game at random. Where GAME-random cannot be a name, it has a checksum too."""
    name = f"{kind}-random"
    if fit_name(name) == name:
        return name
    suffix = f"-{zlib.crc32(kind.encode()):08x}-random"
    return fit_name(kind)[: MAX_NAME_CHARACTERS - len(suffix)] + suffix


def split_token(text: str) -> tuple[str, str]:
    """The name and the token of `name#token`. The token is empty if there is none."""
    name, _, token = text.partition("#")
    return name, token.strip()


def _is_allowed(character: str) -> bool:
    return character not in _NUMBER_SIGNS and not character.isspace() and is_plain(character)
