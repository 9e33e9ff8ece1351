"""Starts the program's first process, which gives up every right that init has."""

import errno
import json
import os
import resource
import signal
import time
from typing import Final, NoReturn

from . import kernel
from .messages import UNPRIVILEGED_ID, Plan
from .priority import leave_group

_CANNOT_RUN: Final = 127
_MACHINE_ERRORS: Final = (errno.EAGAIN, errno.ENFILE)
"""Of `execve`. A damaged or huge executable can cause the others, EIO and ENOMEM among them."""


def start_program(plan: Plan, streams: list[int]) -> tuple[int, str, float]:
    """Returns its id, why its command cannot be run if so, and the CPU time that was ours and not the command's."""
    reports, reporting = os.pipe()
    if (pid := os.fork()) == 0:
        _become_program(plan, streams, reporting)
    for descriptor in (*streams, reporting):
        os.close(descriptor)
    with os.fdopen(reports, "rb") as file:
        report = dict(map(json.loads, file))
    if "failed" in report or not report:
        raise OSError(report.get("failed", "the program's process was killed before it began"))
    return pid, report.get("cannot_run", ""), report.get("set_up_s", 0)


def _become_program(plan: Plan, streams: list[int], reporting: int) -> NoReturn:
    def report(key: str, value: object) -> None:
        os.write(reporting, json.dumps([key, value]).encode() + b"\n")

    try:
        _confine(plan, streams)
        try:
            path = _find(plan.command[0], plan.environment["PATH"])
            report("set_up_s", time.process_time())
            os.execve(path, plan.command, plan.environment)
        except OSError as error:
            if error.errno in _MACHINE_ERRORS:
                raise
            report("cannot_run", error.strerror)
        except ValueError as error:
            report("cannot_run", str(error))
    except Exception as error:
        report("failed", str(error))
    finally:
        os._exit(_CANNOT_RUN)


def _find(command: str, search_path: str) -> str:
    """`os.execvpe` would spend milliseconds on this, which would count as the program's."""
    if "/" in command:
        return command
    for folder in search_path.split(":"):
        if os.access(path := f"{folder}/{command}", os.X_OK):
            return path
    raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))


def _confine(plan: Plan, streams: list[int]) -> None:
    leave_group(plan.niceness)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.fchmod(number, 0o666)  # Or another user could not open /dev/stdin.
    if plan.id_maps:
        os.setgroups([])
        os.setgid(UNPRIVILEGED_ID)
        os.setuid(UNPRIVILEGED_ID)
    kernel.drop_privileges_for_good()
    for kind, wanted in plan.resource_limits:
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard),) * 2)
    os.umask(0o022)
    os.chdir(plan.working_folder)
    os.sched_setaffinity(0, {plan.core})
    kernel.filter_system_calls(bytes.fromhex(plan.filter_hex))
