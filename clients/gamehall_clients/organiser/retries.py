"""Requests that outlast a restart of the hall."""

import secrets
import time
from collections.abc import Callable
from typing import Any, Final, TypeVar

from gamehall_clients.sdk.api import Api, Unavailable, Unreachable
from gamehall_clients.sdk.dial import ClientError

POLL_S: Final = 1
RETRY_POST_S: Final = 15
RETRY_FOLLOW_S: Final = 300

_T = TypeVar("_T")


def post_once(api: Api, path: str, arguments: dict[str, Any]) -> Any:
    """The nonce makes it safe to ask again when an answer is lost."""
    return post_again_if_lost(api, path, {**arguments, "nonce": secrets.token_hex()})


def post_again_if_lost(api: Api, path: str, body: dict[str, Any]) -> Any:
    """For a request that changes nothing more when it is repeated."""
    return retried(lambda: api.post(path, body), but=Unreachable)


def retried(call: Callable[[], _T], patience_s: float = RETRY_POST_S, but: type[ClientError] | None = None) -> _T:
    give_up_at = time.monotonic() + patience_s
    while True:
        try:
            return call()
        except Unavailable as error:
            if type(error) is but or time.monotonic() > give_up_at:
                raise
        time.sleep(POLL_S)
