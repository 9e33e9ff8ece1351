"""Searches in other processes, so that thinking holds up neither the event loop nor the rest of the machine.

A search's deadline is fixed when it is asked for, so time in the queue is time not spent thinking. An answer that is
late, for whatever reason, is replaced by the move that looks best at a glance.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Final

import chess

from gamehall_clients.blue.player import Blue
from gamehall_clients.sdk.notes import Noted

_MAX_WORKERS: Final = 4
_NICENESS: Final = 10
_MIN_THINK_S: Final = 0.005
"""Less is not worth the trip to another process."""
_MAX_LATE_S: Final = 0.25

log = logging.getLogger(__name__)


class Pool:
    """Starts no process before the first search."""

    def __init__(self, workers: int = min(_MAX_WORKERS, os.cpu_count() or 1)) -> None:
        self._workers = workers
        self._executor: ProcessPoolExecutor | None = None
        self._searches: set[Future[Noted]] = set()

    async def choose(self, personality: str, start_fen: str, moves: str, board: chess.Board, think_s: float) -> Noted:
        """A move in UCI for `board`, to which `moves` led from `start_fen`."""
        # A crowd shares the workers, or the first in the queue would use up the time of all the others.
        # This also bounds the queue, since a share that is too small is not asked for.
        share_s = think_s * min(1, self._workers / (len(self._searches) + 1))
        if share_s >= _MIN_THINK_S:
            executor = self._executor = self._executor or self._start()
            try:
                deadline = time.monotonic() + think_s
                search = executor.submit(_search, personality, start_fen, board.chess960, moves, share_s, deadline)
                self._searches.add(search)
                search.add_done_callback(self._searches.discard)
                # In Python 3.11, a pool that breaks while it holds a cancelled search never fails the others.
                answer = asyncio.shield(asyncio.wrap_future(search))
                return await asyncio.wait_for(answer, think_s + min(think_s, _MAX_LATE_S))
            except TimeoutError:
                log.debug("a search was late")
            except BrokenExecutor:
                if self._executor is executor:
                    log.warning("one of Blue's processes died; the next move starts new ones")
                    self._executor = None
        return Blue(personality).answer(board, 0)

    def _start(self) -> ProcessPoolExecutor:
        # A forked worker would keep its parent's connections open.
        return ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), _prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    Thread(target=_die_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _die_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)


def _search(personality: str, start_fen: str, chess960: bool, moves: str, share_s: float, deadline: float) -> Noted:
    board = chess.Board(start_fen, chess960=chess960)
    for move in moves.split():
        board.push(chess.Move.from_uci(move))
    return Blue(personality).answer(board, min(share_s, deadline - time.monotonic()))
