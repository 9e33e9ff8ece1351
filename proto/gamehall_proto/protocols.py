"""The protocols in which clients talk to a hall, each on a port of its own."""

from typing import Final, NamedTuple

DEFAULT_BASE_PORT: Final = 7400


class Protocol(NamedTuple):
    name: str
    """As the settings, the API and the logs give it."""
    port_offset: int
    """How far its port is above the base port, unless the settings give it another."""
    title: str
    summary: str
    game: str | None = None
    """The only game that it plays. A protocol with none has a lobby, which offers every game."""
    real_time: bool = False
    """Whether it can carry a game that runs in ticks."""
    tls: bool = False
    """Whether its port speaks TLS when the hall has a certificate."""
    switchable: bool = True
    """Whether a JSON connection can `switch` to it, as `gamehall connect` does."""

    @property
    def default_port(self) -> int:
        return DEFAULT_BASE_PORT + self.port_offset


_ROWS: Final = (
    Protocol("web", 0, "Web", "The site, the HTTP API and WebSocket", real_time=True, tls=True, switchable=False),
    Protocol("corral", 1, "Corral", "Corral's binary protocol", game="corral"),
    Protocol("text", 2, "Text", "The text lobby"),
    Protocol("chess", 3, "Chess", "The numeric chess protocol", game="chess"),
    Protocol("go", 4, "Go", "The Go course protocol", game="go"),
    Protocol("battle", 5, "Battle", "Battle's line protocol", game="battle", real_time=True),
    Protocol("json_lines", 6, "JSON", "The JSON protocol", real_time=True, tls=True),
)

PROTOCOLS: Final = {protocol.name: protocol for protocol in _ROWS}
LAST_PORT_OFFSET: Final = max(protocol.port_offset for protocol in _ROWS)
