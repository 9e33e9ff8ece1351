"""Programs that play in a hall, and the library with which to write one. See docs/bots/write-a-bot.md."""

from gamehall_clients.sdk.bots import Bot, Resign, Result, Table, Turn, per_game
from gamehall_clients.sdk.client import Client, play
from gamehall_clients.sdk.connection import Connection
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.json_stream import ConnectionLost, Refused
from gamehall_clients.sdk.notes import Noted

__all__ = [
    "Bot",
    "Client",
    "ClientError",
    "Connection",
    "ConnectionLost",
    "Noted",
    "Refused",
    "Resign",
    "Result",
    "Table",
    "Turn",
    "per_game",
    "play",
]
