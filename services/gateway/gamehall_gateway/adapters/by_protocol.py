"""The adapter of each client protocol."""

from typing import Final

from gamehall_bus.config.settings import Settings
from gamehall_gateway.adapters.battle import BattleSession
from gamehall_gateway.adapters.chess import ChessSession
from gamehall_gateway.adapters.corral import CorralSession
from gamehall_gateway.adapters.go import GoSession
from gamehall_gateway.adapters.json_lines import JsonSession
from gamehall_gateway.adapters.text import TextSession
from gamehall_gateway.adapters.websocket import WebSocketSession
from gamehall_gateway.sessions.session import Session

ADAPTERS: Final[dict[str, type[Session]]] = {
    "battle": BattleSession,
    "corral": CorralSession,
    "text": TextSession,
    "chess": ChessSession,
    "go": GoSession,
    "json_lines": JsonSession,
    "web": WebSocketSession,
}


def refusal(protocol: str, settings: Settings, text: str, code: str = "unavailable") -> bytes:
    """The bytes that turn a client away, in its own protocol."""
    return ADAPTERS[protocol].goodbye(settings, text, code)
