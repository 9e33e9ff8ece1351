"""Processes for work that would hold up the caller, or that several cores can share."""

import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from threading import Thread


def worker_pool(workers: int, niceness: int = 0) -> ProcessPoolExecutor:
    """They end with their parent however it ends."""
    # A forked worker would keep its parent's connections open.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker, (niceness,))


def _prepare_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    if sys.platform != "win32":
        os.nice(niceness)
    Thread(target=_die_with, args=(multiprocessing.parent_process(),), daemon=True).start()


def _die_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
