"""Runs plug-in games in a worker process, so that no loop or crash in one can stop the referee.

The referee holds a proxy for each such game, and waits for the worker's answer to every call. A call that takes
too long ends that game, and the worker is killed. A spare takes over, and learns each of the other games from
its proxy's record when it is next needed. While it waits, the referee goes on sending heartbeats.
"""

import itertools
import pickle
import time
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any, Final, cast

from gamehall_bus.config.settings import Settings
from gamehall_bus.process.parent import show_life
from gamehall_games.catalog import is_in_family, plug_in_names
from gamehall_games.contract import MAX_ACTIONS, MAX_JOURNAL_BYTES, MAX_REAL_TIME_S, GameFault
from gamehall_games.game import Game, Options, Outcome
from gamehall_games.rules import set_up_here
from gamehall_proto.journal_pb2 import Opening
from gamehall_referee import plugin_worker
from gamehall_referee.plugin_worker import IMPORT_TIMEOUT_S, LOAD, SET_UP
from gamehall_referee.worker import Worker

POLL_S: Final = 0.05

_READ_ONLY: Final = frozenset(
    {"view", "packed_view", "legal_actions", "random_action", "changes", "packed_changes", "snapshot"}
    | {"opening_plies", "has_made_progress"}
)


class PluginHost:
    """Starts no process unless a plug-in is installed, or a family's game is wanted."""

    def __init__(self, settings: Settings, beat: Callable[[], None]) -> None:
        self._timeout_s = settings.plug_in_timeout_s
        self._beat, self._beat_s, self._beat_at = beat, settings.bus.beat_s, 0.0
        self._kinds = frozenset(plug_in_names())
        self._workers = [Worker(plugin_worker), Worker(plugin_worker)] if self._kinds or settings.extra_games else []
        """The one in use, and the spare."""
        self._keys = itertools.count()
        self._finished: list[int] = []

    def set_up(self, opening: Opening) -> tuple[Game, Options]:
        """A built-in game itself, or a proxy for a plug-in."""
        if opening.kind not in self._kinds and not is_in_family(opening.kind):
            return set_up_here(opening)
        # The matchmaker's settings decide what is played, and they may not be ours.
        self._workers = self._workers or [Worker(plugin_worker), Worker(plugin_worker)]
        proxy = _Proxy(self, next(self._keys), opening)
        weakref.finalize(proxy, self._finished.append, proxy.key)
        proxy.draw_offers, tick_ms, options = proxy.call(SET_UP, opening.SerializeToString())
        proxy.tick_ms = tick_ms or 0
        return cast(Game, proxy), Options.model_construct(**options)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def run(self, game: "_Proxy", method: str, arguments: tuple[Any, ...]) -> Any:
        """Make a call in the worker, after teaching it the game if need be."""
        for _ in range(len(self._workers)):  # The spare may have died too.
            if self._workers[0].process.poll() is None:
                break
            self._replace_worker()
        worker = self._workers[0]
        if game.kind not in worker.kinds:
            self._ask(game.key, LOAD, (game.kind,), IMPORT_TIMEOUT_S)
            worker.kinds.add(game.kind)
        if game.key not in worker.games:
            worker.games.add(game.key)
            for call in game.record:
                earlier_method, earlier_arguments = pickle.loads(call)
                self._ask(game.key, earlier_method, earlier_arguments, self._timeout_s)
        return self._ask(game.key, method, arguments, self._timeout_s)

    def _ask(self, key: int, method: str, arguments: tuple[Any, ...], timeout_s: float) -> Any:
        worker = self._workers[0]
        finished = [self._finished.pop() for _ in range(len(self._finished))]
        worker.games.difference_update(finished)
        try:
            worker.connection.send((finished, key, method, arguments))
            answer = self._await_answer(worker, timeout_s)
        except TimeoutError:
            self._replace_worker()
            raise GameFault(f"{method.strip('_')} did not return within {timeout_s:g} s") from None
        except (EOFError, OSError):
            self._replace_worker()
            raise GameFault(f"{method.strip('_')} ended its process") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _await_answer(self, worker: Worker, timeout_s: float) -> Any:
        # Polls are counted, and not the time, so that a freeze of the whole machine is not blamed on a game.
        for _ in range(int(timeout_s / POLL_S) + 1):
            if (now := time.monotonic()) >= self._beat_at:
                self._beat_at = now + self._beat_s
                self._beat()
                show_life()
            if worker.answers.poll(POLL_S * 1000):
                return worker.connection.recv()
        raise TimeoutError

    def _replace_worker(self) -> None:
        self._workers.pop(0).close()
        self._workers.append(Worker(plugin_worker))


class _Proxy:
    """Looks like the `Game` that is in the worker: it mirrors its state, and forwards its methods."""

    def __init__(self, plugin_host: PluginHost, key: int, opening: Opening) -> None:
        self.key = key
        self.kind = opening.kind
        self.seats = len(opening.seats)
        self.draw_offers = False
        self.tick_ms = 0
        self.to_act: tuple[int, ...] = ()
        self.outcome: Outcome | None = None
        self.record: list[bytes] = []
        """The calls that have changed the game."""
        self._record_bytes = 0
        self._played_ms = 0
        self._plugin_host = plugin_host
        self._fault = ""

    def __getattr__(self, method: str) -> Callable[..., Any]:
        if method.startswith("_"):
            raise AttributeError(method)
        return partial(self.call, method)

    def call(self, method: str, *arguments: Any) -> Any:
        if self._fault:
            raise GameFault(self._fault)
        try:
            result, to_act, outcome = self._plugin_host.run(self, method, arguments)
            self.to_act, self.outcome = tuple(to_act), outcome and Outcome(tuple(outcome[0]), *outcome[1:])
            if method not in _READ_ONLY:
                self._remember(method, arguments)
            elif method == "snapshot" and result:
                self.record[1:] = [pickle.dumps(("restore", (result,)))]
        except GameFault as fault:
            self._fault = str(fault)
            raise
        return result

    def _remember(self, method: str, arguments: tuple[Any, ...]) -> None:
        self.record.append(call := pickle.dumps((method, arguments)))
        self._record_bytes += len(call)
        if self.outcome is not None:
            return
        if self.tick_ms:
            self._played_ms += self.tick_ms * (method == "tick")
            if self._played_ms > MAX_REAL_TIME_S * 1000:
                raise GameFault(f"the game did not end within {MAX_REAL_TIME_S} s")
        elif len(self.record) > MAX_ACTIONS or self._record_bytes > MAX_JOURNAL_BYTES:
            raise GameFault(f"the game did not end within {MAX_ACTIONS} actions or {MAX_JOURNAL_BYTES >> 20} MiB")
