"""Queries that wait a moment in the matchmaker, such as for an arena's ratings, instead of being refused."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from gamehall_bus.node import Node
from gamehall_games.game import Json
from gamehall_matchmaker.queries.dispatcher import LATER, Asker, Handler, Request
from gamehall_proto.errors import HallError

MAX_WAITING: Final = 1000
MAX_WAIT_S: Final = 20
_TRIES_PER_TURN: Final = 4
_BYTES_PER_TURN: Final = 20_000
_TRY_EVERY_S: Final = 0.005


class NotYet(HallError):
    """A handler raises it before it has changed anything, and is then called again."""

    def __init__(self, why: str) -> None:
        super().__init__("unavailable", f"{why}; try again in a moment")


class Deferred:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._waiting: deque[tuple[Asker, Callable[[], int]]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def wrap(self, handler: Handler[Request]) -> Handler[Request]:
        """The same handler, except that its query waits for as long as it raises `NotYet`."""
        return lambda asker, request: self._try(handler, self._node.now + MAX_WAIT_S, asker, request)

    def flush(self) -> None:
        for _ in range(min(len(self._waiting), _TRIES_PER_TURN)):
            asker, try_again = self._waiting.popleft()
            if asker.is_waiting(self._node) and try_again() > _BYTES_PER_TURN:
                break
        if self._waiting:
            self._node.wake_at = min(self._node.wake_at, self._node.now + _TRY_EVERY_S)

    def _try(self, handler: Handler[Any], give_up_at: float, asker: Asker, request: Any) -> Json:
        try:
            return handler(asker, request)
        except NotYet:
            if self._node.now >= give_up_at or len(self._waiting) >= MAX_WAITING:
                raise
        self._waiting.append((asker, partial(asker.respond, partial(self._try, handler, give_up_at), request)))
        return LATER
