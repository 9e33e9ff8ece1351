"""Asks the hall, through a restart."""

import time
from collections.abc import Callable
from typing import Any, Final, TypeAlias, TypeVar

from pydantic import BaseModel, ValidationError

from gamehall_clients.sdk.api import Api, Unavailable

PATIENCE_S: Final = 300
FIRST_RETRY_S: Final = 0.5
LONGEST_RETRY_S: Final = 8

Tell: TypeAlias = Callable[[str], None]
"""Shows the user a line, which may hold a stranger's text."""
Answer = TypeVar("Answer", bound=BaseModel)


def tell_nobody(_line: str) -> None:
    pass


def patiently(api: Api, ask: Callable[[], Any], answer_type: type[Answer], tell: Tell) -> Answer:
    """`ask` must be safe to repeat. Raises `ClientError`."""
    give_up_at, pause_s = None, FIRST_RETRY_S
    while True:
        try:
            return answer_type.model_validate(ask())
        except ValidationError:
            raise api.not_a_hall() from None
        except Unavailable as error:
            if give_up_at is None:
                give_up_at = time.monotonic() + PATIENCE_S
                tell(f"Trying again for up to {PATIENCE_S // 60} minutes: {error}")
            elif time.monotonic() >= give_up_at:
                raise
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, LONGEST_RETRY_S)
