"""Opens a blocking connection to a hall, and says in one line why it could not."""

import os
import socket
import ssl

from gamehall_proto.errors import ExplainedError

CONNECT_TIMEOUT_S = 10
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE", "PACKET_LENGTH_TOO_LONG")
_UNKNOWN_ISSUER = (18, 19, 20, 21)  # OpenSSL's codes for a chain that ends in no trusted certificate


class ClientError(ExplainedError):
    """A client cannot go on. The message is one line for its user."""


def dial(host: str, port: int, tls: ssl.SSLContext | None = None) -> socket.socket:
    try:
        connection = socket.create_connection((host, port), CONNECT_TIMEOUT_S)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            connection = tls.wrap_socket(connection, server_hostname=host)
    except OSError as error:
        raise ClientError(f"cannot connect to {host} port {port}: {cause_of(error)}") from None
    except UnicodeError:
        raise ClientError(f"{host!r} is not a host name") from None
    connection.settimeout(None)
    return connection


def cause_of(error: OSError) -> str:
    """Why a connection failed, in words."""
    if isinstance(error, ssl.SSLCertVerificationError):
        advice = "; name its issuer's certificate with --tls-ca" if error.verify_code in _UNKNOWN_ISSUER else ""
        return f"its certificate is not trusted: {error.verify_message.rstrip('.')}{advice}"
    if isinstance(error, ssl.SSLError):
        reason = getattr(error, "reason", None) or "the connection was closed"
        if reason in _NOT_TLS:
            return "that port does not speak TLS"
        return f"TLS failed: {reason.replace('_', ' ').lower()}"
    if isinstance(error, TimeoutError):
        return "timed out"
    if error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error) or "the connection was closed"
