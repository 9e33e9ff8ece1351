"""The token that guards the metrics and the status."""

import hmac

from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.keys import read_secret


def read_metrics_token(settings: Settings) -> bytes | None:
    """`None` if they are open to all. Raises `StartupError` if the file will not do."""
    if (file := settings.access.metrics_token_file) is None:
        return None
    if (token := read_secret(file)) is None:
        raise StartupError(f"access.metrics_token_file {file} does not exist")
    if not (token.isascii() and token.decode().isprintable()):
        raise StartupError(f"access.metrics_token_file {file} does not hold a token, which is one line of ASCII")
    return token


def bears(authorization: str, token: bytes) -> bool:
    """Whether an `Authorization` header gives the token."""
    scheme, _, given = authorization.partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("utf-8", "replace"), token)
