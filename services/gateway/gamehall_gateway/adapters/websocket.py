"""The JSON protocol over WebSocket, where a frame takes the place of a line."""

from gamehall_gateway.adapters.json_lines import MAX_LINE_BYTES, JsonSession
from gamehall_gateway.lobby.conversation import Request
from gamehall_proto.errors import HallError


class WebSocketSession(JsonSession):
    __slots__ = ()

    def received(self, data: bytes) -> None:
        """The data is one whole message, and may span lines."""
        self.heard_at = self.host.now
        self.host.run(self, self.one_by_one([data if len(data) <= MAX_LINE_BYTES else None], self.submit))

    def perform(self, request: Request) -> None:
        if request.command == "switch":
            raise HallError("forbidden", "a WebSocket speaks only the JSON protocol: switch on the JSON port")
        super().perform(request)
