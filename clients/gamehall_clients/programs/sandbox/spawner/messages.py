"""What we and a run's init say to each other. A message is a JSON list that starts with its kind."""

import json
import socket
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

UNPRIVILEGED_ID: Final = 65534
"""The program's user and group, as it sees them. Outside they are our own, unless we are root."""

START, KILL, STOP, CONTINUE, MOVE = "start", "kill", "stop", "continue", "move"
"""To init. `MOVE` has a core."""
READY: Final = "ready"
"""With descriptors of `/proc`, of the plan's `writable` folders, and of the listener if there is one."""
STARTED: Final = "started"
"""With the reason why the command cannot be run, or an empty one."""
STOPPED: Final = "stopped"
ENDED: Final = "ended"
"""With the exit status, the CPU seconds, the number of threads at the end, and the number that were ever started."""
FAILED: Final = "failed"
"""With what went wrong on this machine."""

_MAX_BYTES: Final = 1 << 14
_MAX_DESCRIPTORS: Final = 8


class Plan(NamedTuple):
    bubblewrap: list[str]
    id_maps: dict[str, str]
    """What root writes to `uid_map` and `gid_map`. Empty for an ordinary user."""
    command: list[str]
    environment: dict[str, str]
    working_folder: str
    writable: list[str]
    address: tuple[str, int] | None
    """Where to listen for a client."""
    core: int
    niceness: int
    resource_limits: list[tuple[int, int]]
    filter_hex: str


def send(link: socket.socket, *message: object, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(link, [json.dumps(message).encode()], descriptors)


def receive(link: socket.socket) -> tuple[list[Any], list[int]]:
    """The message is empty once the other end has closed."""
    try:
        data, descriptors, _, _ = socket.recv_fds(link, _MAX_BYTES, _MAX_DESCRIPTORS)
    except ConnectionResetError:  # It closed with messages unread. Those that it sent are still to come.
        return receive(link)
    return json.loads(data or b"[]"), descriptors
