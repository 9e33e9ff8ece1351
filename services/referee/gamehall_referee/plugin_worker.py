"""The process in which plug-in games run. It answers one call at a time, in plain data only."""

import fcntl
import os
import resource
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Final

from pydantic_core import from_json

from gamehall_games.catalog import load_game
from gamehall_games.contract import GameFault, check_opening, check_size, check_state, encode_checked
from gamehall_games.game import Game, IllegalAction, MalformedAction, Options
from gamehall_games.rules import set_up_here
from gamehall_proto.journal import MAX_DETAIL_CHARACTERS
from gamehall_proto.journal_pb2 import Opening

MAX_MEMORY_BYTES: Final = 2 << 30
IMPORT_TIMEOUT_S: Final = 30

LOAD: Final = "_load"
SET_UP: Final = "_set_up"
"""Every other call names a method of the game."""

_games: dict[int, tuple[Game, set[int]]] = {}
"""Each game, with the seats that have forfeited."""


def serve(connection: Connection) -> None:
    """Answer each call with an exception to raise, or with its result, `to_act` and `outcome`."""
    while True:
        finished, key, method, arguments = connection.recv()
        for each in finished:
            _games.pop(each, None)
        try:
            answer: Any = _perform(key, method, arguments)
        except IllegalAction as error:
            refusal = MalformedAction if isinstance(error, MalformedAction) else IllegalAction
            answer = refusal(_plain(str(error)))
        except GameFault as fault:
            answer = GameFault(_plain(str(fault)))
        except BaseException as error:
            answer = GameFault(_plain(repr(error)))
            answer.add_note(traceback.format_exc(limit=-20)[-10_000:])
        connection.send(answer)


def _perform(key: int, method: str, arguments: tuple[Any, ...]) -> Any:
    if method == LOAD:
        load_game(*arguments)
        return None
    if method == SET_UP:
        game, options = set_up_here(Opening.FromString(*arguments))
        check_opening(game)
        _games[key] = game, set()
        result: Any = game.draw_offers, game.tick_ms, {name: getattr(options, name) for name in Options.model_fields}
    else:
        game, gone = _games[key]
        result = getattr(game, method)(*arguments)
        if method == "forfeit":
            gone.add(arguments[0])
        check_state(game, gone)
    if type(result) is bytes:
        check_size(method, result)
    else:
        result = from_json(encode_checked(method, result))
    state = from_json(encode_checked("the state", (() if game.outcome else game.to_act, game.outcome)))
    return result, *state


def _plain(text: str) -> str:
    return text[:MAX_DETAIL_CHARACTERS].encode(errors="replace").decode()


def _die_with_the_referee() -> None:
    """When its end of our input closes, the kernel sends SIGIO, which ends even a loop that never returns to Python."""
    if sys.platform != "linux":  # Other systems discard SIGIO unless it has a handler.
        signal.signal(signal.SIGIO, lambda *_: os._exit(0))
    fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)


def run_worker(answer_all: Callable[[Connection], None]) -> None:
    """The whole life of a process that a referee has started."""
    _die_with_the_referee()
    _, allowed = resource.getrlimit(resource.RLIMIT_DATA)
    if not 0 <= allowed < MAX_MEMORY_BYTES:
        with suppress(ValueError, OSError):  # macOS refuses, and the games then have no limit on memory.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, allowed))
    try:
        answer_all(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    run_worker(serve)
