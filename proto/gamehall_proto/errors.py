"""The errors that the hall reports to its clients."""

from collections.abc import Iterable
from typing import Final

STATUS: Final = {
    "bad_request": 400,
    "unknown_command": 400,
    "unsupported_version": 400,
    "bad_name": 400,
    "bad_options": 400,
    "malformed_action": 400,
    "illegal_action": 400,
    "login_required": 401,
    "bad_token": 401,
    "forbidden": 403,
    "kicked": 403,
    "not_found": 404,
    "timeout": 408,
    "name_taken": 409,
    "conflict": 409,
    "busy": 409,
    "no_game": 409,
    "not_your_turn": 409,
    "stale_position": 409,
    "replaced": 409,
    "too_large": 413,
    "too_many_requests": 429,
    "unavailable": 424,
}
"""Each stable code, with the status that the text protocol gives it. That protocol has no 5xx, so a part of the
hall that is down is a 424, a failed dependency."""


class ExplainedError(Exception):
    """Its message is all that a user needs, so the command line shows that and no traceback."""


class HallError(ExplainedError):
    """A request cannot be met. The message names the cause, for the person who made it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def needs_real_time(kind: str) -> HallError:
    return HallError("bad_request", f"{kind} runs in real time, so it needs a browser or the JSON protocol")


def not_hosted(kind: str, hosted: Iterable[str]) -> HallError:
    return HallError("not_found", f"the hall does not host {kind}, only {', '.join(hosted)}")


def only_watching() -> HallError:
    return HallError("forbidden", "visitors of this site can only watch")


def too_long_an_answer(max_bytes: int) -> HallError:
    return HallError("too_large", f"the answer has more than {max_bytes} bytes; ask over HTTP")
