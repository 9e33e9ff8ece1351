"""Our end of the spawner, which starts every run of one sandbox."""

import json
import socket
import subprocess
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Final

from gamehall_clients.programs.sandbox.memory_file import memory_file
from gamehall_clients.programs.sandbox.spawner.messages import Plan, send

_BOOT: Final = "import sys; sys.path.append(sys.argv[1]); from spawner.main import serve; serve(int(sys.argv[2]))"
"""As a package of its own. Importing ours would make it four times the size, and every fork slower."""


class Spawner:
    def __init__(self, niceness: int) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    "-I",
                    "-S",
                    "-B",
                    "-X",
                    "utf8",
                    "-c",
                    _BOOT,
                    str(Path(__file__).parent),
                    str(niceness),
                ],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env={},
                start_new_session=True,
            )
        self._requests.setblocking(False)
        self.close = weakref.finalize(self, _end, self._requests, self._process)
        """Runs that have started go on."""

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def spawn(self, plan: Plan, streams: Sequence[int]) -> socket.socket:
        """Returns the link to the run's init. Closing it ends the run."""
        with memory_file("plan") as file:
            file.write(json.dumps(plan).encode())
            file.seek(0)
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                try:
                    send(self._requests, descriptors=[theirs.fileno(), file.fileno(), *streams])
                except OSError:
                    ours.close()
                    raise
        ours.setblocking(False)
        return ours


def _end(requests: socket.socket, process: subprocess.Popen[bytes]) -> None:
    requests.close()
    process.kill()
    process.wait()
