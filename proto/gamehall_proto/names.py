"""What a player may be called."""

import unicodedata
from typing import Final

from gamehall_proto.errors import HallError

MAX_NAME_CHARACTERS: Final = 32
UNNAMED: Final = "#unnamed"
"""Stands for the connections that gave no name. No player can have it."""
_NUMBER_SIGNS: Final = "#\N{SMALL NUMBER SIGN}\N{FULLWIDTH NUMBER SIGN}"  # All have the same key.
_JOINERS: Final = "\u200c\u200d"  # Invisible, but Persian and Indic spelling needs them.


def is_plain(text: str) -> bool:
    """Whether text is free of line ends, terminal escapes and other control characters."""
    return text.isprintable() or all(c.isprintable() or c in _JOINERS or unicodedata.category(c) == "Zs" for c in text)


def key_of(name: str) -> str:
    """Two names with the same key are one name."""
    return unicodedata.normalize("NFKC", name).casefold()


def check_name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME_CHARACTERS:
        raise HallError("bad_name", f"a name has 1 to {MAX_NAME_CHARACTERS} characters, not {len(name)}")
    if not all(map(_is_allowed, name)):
        raise HallError("bad_name", "a name has no spaces, control characters or #")
    return name


def fit_name(text: str) -> str:
    """The nearest valid name, for protocols that cannot refuse one."""
    return "".join(c if _is_allowed(c) else "_" for c in text.strip()[:MAX_NAME_CHARACTERS]) or "guest"


def numbered(name: str, number: int) -> str:
    suffix = f"-{number}"
    return name[: MAX_NAME_CHARACTERS - len(suffix)] + suffix


def random_player(kind: str) -> str:
    """The house player that plays this game at random."""
    return f"{kind}-random"


def split_token(text: str) -> tuple[str, str]:
    """The name and the token of `name#token`. The token is empty if there is none."""
    name, _, token = text.partition("#")
    return name, token.strip()


def _is_allowed(character: str) -> bool:
    return character not in _NUMBER_SIGNS and not character.isspace() and is_plain(character)
