"""The JSON protocol over WebSocket, where a frame takes the place of a line."""

from typing import Final

from gamehall_gateway.adapters.json_lines import MAX_LINE_BYTES, JsonSession
from gamehall_gateway.lobby.conversation import Request
from gamehall_proto.errors import HallError, only_watching

_FOR_WATCHERS: Final = frozenset(
    {
        "hello",
        "ping",
        "login",
        "exit",
        "rules",
        "who",
        "games",
        "tables",
        "tournaments",
        "tournament",
        "observe",
        "unobserve",
    }
)


class WebSocketSession(JsonSession):
    __slots__ = ()

    def received(self, data: bytes) -> None:
        """The data is one whole message, and may span lines."""
        self.heard_at = self.host.now
        self.host.run(self, self.one_by_one([data if len(data) <= MAX_LINE_BYTES else None], self.submit))

    def perform(self, request: Request) -> None:
        if request.command == "switch":
            raise HallError("forbidden", "a WebSocket speaks only the JSON protocol: switch on the JSON port")
        if self.host.settings.web.watch_only and not _only_watches(request):
            raise only_watching()
        super().perform(request)

    def may_play(self) -> bool:
        return not self.host.settings.web.watch_only and super().may_play()


def _only_watches(request: Request) -> bool:
    """Even a login that fails would be noted against the name that it asks for, so a watcher may ask for none."""
    claims = request.command == "login" and any(request.arguments.get(key) for key in ("name", "token", "auto"))
    return request.command in _FOR_WATCHERS and not claims
