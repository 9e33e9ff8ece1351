"""Tells a crash, a time-out and an illegal move apart."""

from typing import Final

from gamehall_proto.journal_pb2 import Forfeit
from gamehall_proto.runs import Failure, RunReport

_RESIGNATIONS: Final[dict[str, Failure]] = {"its move was refused": "illegal_move", "its program failed": "crash"}
"""With these words, the Python SDK resigns for a bot that has failed."""
_BAD_MESSAGES: Final = ("illegal_action", "malformed_action", "protocol_error")


def failure_of(forfeit: Forfeit | None, run: RunReport | None) -> Failure | None:
    """What a seat did wrong, if anything. To resign is no failure."""
    reason = forfeit.reason if forfeit else ""
    if run and run.broken_limit:
        return "crash"
    if reason == "timeout":
        return "timeout"
    if run and run.fault:  # A bridge forfeits for any fault with the same code.
        return run.fault_kind
    if forfeit and reason == "resigned":
        return _RESIGNATIONS.get(forfeit.detail)
    if reason in _BAD_MESSAGES:
        return "illegal_move"
    return "crash" if reason else None
