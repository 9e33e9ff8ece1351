"""`gamehall supervise`, for containers: Docker restarts a container that exits, but not one that hangs."""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue

import click

from gamehall.local.child import role_command
from gamehall.local.reservations import lock_data_dir
from gamehall.options.settings import child_environment, takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_bus.process.startup import STOP_SIGNALS
from gamehall_bus.process.supervised import Supervised, check_every_s


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("role", type=click.Choice(["matchmaker", "referee", "gateway", "house", "runner"]))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@takes_settings()
def command(settings: Settings, role: str, arguments: tuple[str, ...]) -> None:
    """Run one role, and kill it if it hangs. Exits when the role does, with 1 unless that stopped cleanly."""
    logs.configure("supervisor", settings.log)
    signals: SimpleQueue[int] = SimpleQueue()
    for number in (*STOP_SIGNALS, signal.SIGCHLD):
        signal.signal(number, lambda number, _: signals.put(number))
    with ExitStack() as stack:
        holds = [stack.enter_context(lock_data_dir(settings.data_dir))] if role == "matchmaker" else []
        env = {**os.environ, **child_environment(settings)}
        words, finish_s = [*role_command(role), *arguments], settings.gateway.finish_s * (role == "gateway")
        child = Supervised(role, words, settings.bus, env=env, pass_fds=holds, finish_s=finish_s)
        is_stopping = False
        while (status := child.exit_status()) is None:
            with suppress(Empty):
                if signals.get(timeout=check_every_s(settings.bus)) in STOP_SIGNALS:
                    (child.hurry if is_stopping else child.stop)()
                    is_stopping = True
            child.check()
    sys.exit(int(child.report_unclean_stop() if is_stopping else status != 0))
