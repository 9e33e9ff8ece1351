"""The referee's end of a process in which plug-ins' code runs."""

import select
import signal
import subprocess
import sys
from multiprocessing import Pipe
from types import ModuleType

from gamehall_bus.process.startup import STOP_SIGNALS


class Worker:
    def __init__(self, program: ModuleType) -> None:
        self.connection, theirs = Pipe()
        command = [sys.executable, "-P", "-m", program.__name__, str(theirs.fileno())]
        # systemd signals every process at once, and the referee needs this one to the end. It inherits the mask.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()], start_new_session=True
            )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            theirs.close()
        self.answers = select.poll()
        self.answers.register(self.connection, select.POLLIN)
        self.kinds: set[str] = set()
        self.games: set[int] = set()

    def close(self) -> None:
        with self.process, self.connection:
            self.process.kill()
