"""Tokens that any holder of the hall's secret can make and check, with nothing stored."""

import hmac


def _sign(secret: bytes, claim: str) -> str:
    return hmac.digest(secret, claim.encode(), "sha256")[:16].hex()


def same_token(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def house_token(secret: bytes) -> str:
    """Lets a house player log in, under one name on many connections."""
    return _sign(secret, "house")


def seat_token(secret: bytes, game: int, seat: int) -> str:
    """Lets a player take its seat back."""
    return f"{game}.{seat}.{_sign(secret, f'seat {game} {seat}')}"


def read_seat_token(secret: bytes, token: str) -> tuple[int, int] | None:
    """The game and the seat, if the token is ours."""
    try:
        game, seat = map(int, token.split(".")[:2])
    except ValueError:
        return None
    return (game, seat) if same_token(token, seat_token(secret, game, seat)) else None
