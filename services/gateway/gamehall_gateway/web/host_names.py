"""The names to which the web port answers.

Any site can point its own name at this machine, and its pages could then read the hall as their own (DNS rebinding).
Their requests bear that name as `Host`.
"""

import re
import socket
import threading
from contextlib import suppress
from ipaddress import ip_address
from typing import Final

from gamehall_bus.config.settings import Settings
from gamehall_gateway.net.certificate import Certificate

_ALWAYS: Final = ("localhost", "*.localhost", "gateway", "host.docker.internal")
"""Nobody can register these. `gateway` is the service in Compose, and the last is how a container calls its host."""
_HOST: Final = re.compile(r"(?:\[([0-9a-f:.]+)(?:%[\w%.-]+)?\]|([\w.-]+?)\.?)(?::\d*)?", re.ASCII)


class HostNames:
    def __init__(self, settings: Settings, certificate: Certificate | None) -> None:
        self._certificate = certificate
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        origins = (origin.partition("://")[2] for origin in settings.web.origins)
        own = (machine, short, f"{short}.local", settings.host, settings.web_host, *origins)
        self._names = {*_ALWAYS, *settings.web.names, *filter(None, map(_name_in, own))}

    def look_up_full_name(self) -> None:
        """In the background, since the name server may be slow."""
        threading.Thread(target=lambda: self._names.add(socket.getfqdn().lower()), daemon=True).start()

    def refusal(self, host: str) -> str | None:
        """Why a `Host` header will not do, if so. An empty one does, since no browser sends that."""
        if not host:
            return None
        if (name := _name_in(host)) is None:
            return "the Host header is not a name or an address, with or without a port"
        with suppress(ValueError):
            ip_address(name)
            return None
        patterns = {name, f"*.{name.partition('.')[2]}"}
        if patterns & self._names or (self._certificate and patterns & self._certificate.names()):
            return None
        return f"this hall does not answer to the name {name:.253}; use its IP address, or add the name to web.names"


def _name_in(host: str) -> str | None:
    match = _HOST.fullmatch(host.lower())
    return (match[1] or match[2]) if match else None
