"""What a hall needs for itself alone: its data folder and its ports."""

import fcntl
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gamehall_bus import addresses
from gamehall_bus.errors import StartupError
from gamehall_bus.settings import Settings


@contextmanager
def claim_data_dir(data_dir: Path) -> Iterator[int]:
    """Create and lock the folder. It stays locked while any process holds the descriptor that this gives."""
    with ExitStack() as stack:
        try:
            data_dir.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context((data_dir / "lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StartupError(
                f"another hall is using the data folder {data_dir}; stop it, or use --data-dir"
            ) from None
        except OSError as error:
            raise StartupError(f"cannot use {data_dir} as the data folder: {error.strerror}") from None
        yield lock.fileno()


def reserve_port(host: str, port: int) -> socket.socket:
    """Bind without listening: a server of ours can still take the port, but the kernel lends it to nobody else."""
    with ExitStack() as on_failure:
        try:
            ip = addresses.resolve(host)
            reservation = on_failure.enter_context(socket.socket(addresses.family(ip)))
            reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            reservation.bind((ip, port))
        except OSError as error:
            raise StartupError(f"cannot listen on {host} port {port}: {error.strerror}") from None
        on_failure.pop_all()
    return reservation


def check_client_ports(settings: Settings) -> None:
    """Find a port in use before any process is started, so that the error is all that the user sees."""
    for protocol, port in settings.open_ports().items():
        reserve_port(settings.host_of(protocol), port).close()
