"""The process in which plug-in games' moves are listed. An alarm ends it wherever it is stuck."""

import os
import signal
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Final

from pydantic_core import to_json

from gamehall_games.catalog import load_game
from gamehall_games.contract import GameFault
from gamehall_games.move_list import MoveList, NotedMove
from gamehall_proto.journal_pb2 import Opening
from gamehall_referee.plugin_worker import IMPORT_TIMEOUT_S, run_worker

NICENESS: Final = 5
"""When the processors are all busy, live games come before their move lists."""
ANSWER_WITHIN_S: Final = 0.05
"""After this long it begins no further entry of a request, so that a slow game does not hold up the other lists."""


def serve(connection: Connection) -> None:
    """Answer each request with the moves of one or more of its entries. A list's first request has only the opening."""
    os.nice(NICENESS)
    lists: dict[int, MoveList] = {}
    while True:
        finished, key, entries, has_notation, timeout_s = connection.recv()
        for each in finished:
            lists.pop(each, None)
        if key in lists:
            answer = _add(lists[key], entries, timeout_s)
        else:
            opening = Opening.FromString(*entries)
            signal.setitimer(signal.ITIMER_REAL, IMPORT_TIMEOUT_S)
            with suppress(KeyError, GameFault):  # The list is then empty.
                load_game(opening.kind)
            signal.setitimer(signal.ITIMER_REAL, timeout_s)
            lists[key] = MoveList(opening, has_notation=has_notation)
            answer = [lists[key].book]
        signal.setitimer(signal.ITIMER_REAL, 0)
        connection.send_bytes(to_json(answer))  # To unpickle a plug-in's own string would run its code in the referee.


def _add(moves: MoveList, entries: list[bytes], timeout_s: float) -> list[list[NotedMove]]:
    answer, until = [], time.monotonic() + ANSWER_WITHIN_S
    for entry in entries:
        signal.setitimer(signal.ITIMER_REAL, timeout_s)
        answer.append(moves.add(entry))
        if time.monotonic() >= until:
            break
    return answer


if __name__ == "__main__":
    run_worker(serve)
