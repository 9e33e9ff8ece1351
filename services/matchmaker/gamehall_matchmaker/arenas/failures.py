"""Tells a crash, a time-out and an illegal move apart."""

import re
from typing import Final

from gamehall_proto.arena.results import Failure
from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.runs import RunReport

# A bridge forfeits for any fault with the same code, so only its words tell which it was.
_BAD_ANSWER: Final = re.compile(
    "played the illegal |made an illegal |answered |answers |printed |gave no move|claimed a result|refused the legal "
)
_NO_ANSWER: Final = re.compile(
    "hung|ran out of time|was too slow|was still starting|ha[ds] not |did not (end|flush|answer)|read turn "
)
_RESIGNATIONS: Final[dict[str, Failure]] = {"its move was refused": "illegal_move", "its program failed": "crash"}
"""With these words, the Python SDK resigns for a bot that has failed."""
_BAD_MESSAGES: Final = ("illegal_action", "malformed_action", "protocol_error")


def failure_of(forfeit: Forfeit | None, run: RunReport | None) -> Failure | None:
    """What a seat did wrong, if anything. To resign is no failure."""
    reason, fault = forfeit.reason if forfeit else "", run.fault if run else ""
    if run and run.broken_limit:
        return "crash"
    if reason == "timeout" or _NO_ANSWER.match(fault):
        return "timeout"
    if _BAD_ANSWER.match(fault):
        return "illegal_move"
    if forfeit and reason == "resigned" and forfeit.detail in _RESIGNATIONS:
        return _RESIGNATIONS[forfeit.detail]
    if fault:
        return "crash"
    if reason in _BAD_MESSAGES:
        return "illegal_move"
    return None if reason in ("", "resigned") else "crash"
