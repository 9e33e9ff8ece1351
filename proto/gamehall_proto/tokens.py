"""How tokens are hashed and compared, and those that any holder of the hall's secret can make and check."""

import hashlib
import hmac
from random import Random
from typing import Final, NamedTuple

_SIGNATURE_BYTES: Final = 16
_NONCE_CHARACTERS: Final = 12
_MARK_CHARACTERS: Final = 12


class SeatToken(NamedTuple):
    """What a seat's token says."""

    game: int
    seat: int
    key: str


def _sign(secret: bytes, statement: str) -> str:
    return hmac.digest(secret, statement.encode(), "sha256")[:_SIGNATURE_BYTES].hex()


def hash_token(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def same_token(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def house_token(secret: bytes) -> str:
    """Lets a house player log in, under one name on many connections."""
    return _sign(secret, "house")


def token_mark(token_hash: str) -> str:
    """Stands for a registered name's token, and tells nothing about it."""
    return _sign(token_hash.encode(), "mark")[:_MARK_CHARACTERS]


def new_seat_key(entropy: Random, mark: str) -> str:
    """Random, since a game's number can repeat after a restore. It ends in the player's `token_mark`, if it has one."""
    return entropy.randbytes(_NONCE_CHARACTERS // 2).hex() + mark


def mark_in(seat_key: str) -> str:
    return seat_key[_NONCE_CHARACTERS:]


def seat_token(secret: bytes, game: int, seat: int, key: str) -> str:
    """Lets a player take its seat back."""
    return f"{game}.{seat}.{key}{_sign(secret, f'seat {game} {seat} {key}')}"


def read_seat_token(secret: bytes, token: str) -> SeatToken | None:
    """`None` unless the token is ours."""
    try:
        game, seat, rest = token.split(".")
        said = SeatToken(int(game), int(seat), rest[: -2 * _SIGNATURE_BYTES])
    except ValueError:
        return None
    return said if same_token(token, seat_token(secret, *said)) else None
