"""How a fault comes to name the circumstances in which it arose."""

from collections.abc import Iterator
from contextlib import contextmanager

from gamehall_games.contract import GameFault


@contextmanager
def blaming(circumstance: str) -> Iterator[None]:
    try:
        yield
    except GameFault as fault:
        raise GameFault(f"{circumstance}: {fault}") from fault.__cause__
    except Exception as error:
        raise GameFault(f"{circumstance}: the game raises {error!r}") from error
