"""Processes for work that would hold up the caller, or that several cores can share."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Final

_NICENESS: Final = 10


def worker_pool(workers: int) -> ProcessPoolExecutor:
    """They give way to other processes, and end with their parent however it ends."""
    # A forked worker would keep its parent's connections open.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    if sys.platform != "win32":
        os.nice(_NICENESS)
    Thread(target=_die_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _die_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
