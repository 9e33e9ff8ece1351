"""The address of a hall's site, read from what a person types or pastes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTP_PORT, HTTPS_PORT
from ipaddress import IPv6Address, ip_address
from typing import Final, Self
from urllib.parse import unquote, urlsplit

from gamehall_proto.protocols import PROTOCOLS

EXAMPLE: Final = f"http://127.0.0.1:{PROTOCOLS['web'].default_port}"
SCHEME_PORTS: Final = {"http": HTTP_PORT, "https": HTTPS_PORT}
_SCHEME: Final = re.compile(r"([a-z][a-z\d+.-]*)://(.*)", re.IGNORECASE | re.DOTALL)
_HOST_NAME: Final = re.compile(r"[\w-]+(\.[\w-]+)*\.?")


@dataclass(frozen=True)
class Site:
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, *, wants_tls: bool = False) -> Self:
        """Any page's address will do. Raises `ValueError`, which does not quote the text: it may hold a secret.

        A browser's address bar hides the scheme and its usual port, so a bare domain name means https. Any other bare
        host means a hall's usual web port. `wants_tls` makes it https in any case.
        """
        text = text.strip()
        scheme, rest = (found[1].lower(), found[2]) if (found := _SCHEME.fullmatch(text)) else ("", text)
        if scheme and scheme not in SCHEME_PORTS:
            raise ValueError(f"a site's address starts with http:// or https://, not {scheme}://")
        host, port = _host_and_port(rest)
        if scheme:
            scheme = "https" if wants_tls else scheme
            return cls(scheme, host, port or SCHEME_PORTS[scheme])
        port = port or (HTTPS_PORT if _is_domain_name(host) else PROTOCOLS["web"].default_port)
        return cls("https" if wants_tls or port == HTTPS_PORT else "http", host, port)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == SCHEME_PORTS[self.scheme] else f":{self.port}")


def is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified


def _host_and_port(text: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        return str(IPv6Address(text.removesuffix("/"))), None
    try:
        parts = urlsplit(f"//{text}")
        host, port = unquote(parts.hostname or ""), parts.port
        if port == 0 or parts.netloc.endswith(":") or not (_HOST_NAME.fullmatch(host) or ip_address(host)):
            raise ValueError
    except ValueError:
        raise ValueError(f"write a host and any port from 1 to 65535, such as {EXAMPLE}") from None
    if parts.username is not None:
        raise ValueError("a hall's address has no user name or password")
    return host, port


def _is_domain_name(host: str) -> bool:
    """Not an IP address, and not a name that only this machine or its local network knows."""
    *labels, last = host.removesuffix(".").split(".")
    return bool(labels) and not last.isdigit() and last not in ("local", "localhost", "internal")
