"""Opens a blocking connection to a hall, and says in one line why it could not."""

import socket

_CONNECT_TIMEOUT_S = 10


class ClientError(Exception):
    """A client cannot go on. The message is one line for its user."""


def dial(host: str, port: int) -> socket.socket:
    try:
        connection = socket.create_connection((host, port), _CONNECT_TIMEOUT_S)
    except OSError as error:
        raise ClientError(f"cannot connect to {host} port {port}: {error.strerror or error}") from None
    except UnicodeError:
        raise ClientError(f"{host!r} is not a host name") from None
    connection.settimeout(None)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
