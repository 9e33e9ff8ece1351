"""What a hall needs for itself alone: its data folder and its ports."""

import fcntl
import socket
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from gamehall.local.data_folder import make_private
from gamehall_bus import addresses
from gamehall_bus.config.settings import Settings
from gamehall_bus.errors import StartupError
from gamehall_bus.files import make_private_folder

LOOPBACK: Final = "127.0.0.1"


@contextmanager
def lock_data_dir(data_dir: Path) -> Iterator[int]:
    """Create and lock the folder. It stays locked while any process holds the descriptor that this gives."""
    with ExitStack() as stack:
        try:
            make_private_folder(data_dir)
            lock = stack.enter_context((data_dir / "lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            make_private(data_dir)
        except BlockingIOError:
            raise StartupError(
                f"another hall is using the data folder {data_dir}; stop it, or use --data-dir"
            ) from None
        except OSError as error:
            raise StartupError(f"cannot use {data_dir} as the data folder: {error.strerror}") from None
        yield lock.fileno()
        with suppress(OSError):  # A restore has written new files.
            make_private(data_dir)


@contextmanager
def free_ports(count: int, besides: Collection[object] = ()) -> Iterator[list[int]]:
    """Ports on loopback for our servers to listen on, again after each restart.

    Linux lets a server share its port with a socket that is bound and does not listen, and meanwhile lends that port to
    nobody else. Where that is refused, as on macOS, the ports are only found free.
    """
    with ExitStack() as held:
        ports: list[int] = []
        while len(ports) < count:
            if (port := held.enter_context(_bound(LOOPBACK, 0)).getsockname()[1]) not in besides:
                ports.append(port)
        try:
            for port in ports:
                socket.create_server((LOOPBACK, port)).close()
        except OSError:
            held.close()
        yield ports


def check_client_ports(settings: Settings) -> None:
    """Find a port in use before any process is started, so that the error is all that the user sees."""
    for protocol, port in (*settings.open_ports().items(), *settings.proxy_ports().items()):
        check_port(settings.host_of(protocol), port)


def check_port(host: str, port: int) -> None:
    """Raises `StartupError` if nothing could listen there."""
    _bound(host, port).close()


def _bound(host: str, port: int) -> socket.socket:
    with ExitStack() as on_failure:
        try:
            ip = addresses.interface(host)
            bound = on_failure.enter_context(socket.socket(addresses.family(ip)))
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if addresses.takes_both_families(ip):
                bound.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
            bound.bind((ip, port))
        except OSError as error:
            raise StartupError(f"cannot listen on {host} port {port}: {error.strerror}") from None
        on_failure.pop_all()
    return bound


def reachable(host: str) -> str:
    """An address at which this machine reaches whatever listens on that interface."""
    if host in ("", "0.0.0.0") or addresses.takes_both_families(host):
        return LOOPBACK
    return "::1" if host == "::" else host
