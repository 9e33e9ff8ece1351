"""The spawner, and the keeper that it forks for each run. Its standard input is its socket to us."""

import gc
import json
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from . import kernel
from .init import Init
from .messages import FAILED, Plan, receive, send
from .namespaces import join_new_namespaces
from .priority import lower_priority

_MAX_REASON_CHARACTERS: Final = 400


def serve(niceness: int) -> None:
    """A request is five descriptors: a socket for the run's messages, its plan, and its three streams."""
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGPIPE}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    if niceness:
        lower_priority(niceness)
    gc.freeze()  # Or a collection in a child would copy every page.
    requests = socket.socket(fileno=0)
    Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    has_taken_one = True
    while has_taken_one:
        # Each keeper is forked before its request comes, which saves the run that time.
        taken, taking = os.pipe()
        _fork(partial(_take_request, requests, taken, taking))
        os.close(taking)
        has_taken_one = bool(os.read(taken, 1))
        os.close(taken)


def _take_request(requests: socket.socket, taken: int, taking: int) -> None:
    if descriptors := receive(requests)[1]:
        os.write(taking, b"\0")
        for descriptor in (taken, taking):
            os.close(descriptor)
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        link = socket.socket(fileno=descriptors[0])
        _report_failure(link, partial(_keep, link, descriptors[1], descriptors[2:]))


def _keep(link: socket.socket, plan_file: int, streams: list[int]) -> None:
    """Holds the link to the end, so that it closes only when the last process of the run has gone."""
    os.dup2(1, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with os.fdopen(plan_file, "rb") as file:
        plan = Plan(*json.load(file))
    try:
        if plan.niceness and plan.id_maps:  # Root can give each run a session, and so a share that no other can thin.
            os.setsid()
            lower_priority(plan.niceness)
        join_new_namespaces(plan.bubblewrap, plan.id_maps)
        kernel.make_next_child_process_1()
        _fork(partial(_report_failure, link, Init(link, plan, streams).run))
    finally:
        for descriptor in streams:
            os.close(descriptor)
        with suppress(ChildProcessError):
            while True:
                os.wait()


def _fork(work: Callable[[], None]) -> None:
    if os.fork() == 0:
        try:
            work()
        finally:
            os._exit(0)


def _report_failure(link: socket.socket, work: Callable[[], None]) -> None:
    try:
        work()
    except Exception as error:
        with suppress(OSError):
            send(link, FAILED, str(error)[:_MAX_REASON_CHARACTERS])
