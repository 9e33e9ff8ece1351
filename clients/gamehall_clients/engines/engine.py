"""What the bridge needs from an engine protocol."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from gamehall_clients.bots import Turn
from gamehall_proto.escapes import escaped


class EngineFault(Exception):
    """The engine cannot go on. The text completes "the engine ...", and other players see it."""

    def __init__(self, text: str) -> None:
        super().__init__(escaped(text))  # It may quote the engine.


class Engine(ABC):
    """The conversation with one process, for one game. Any call may be cancelled, or raise `EngineFault`."""

    game: ClassVar[str]
    title: ClassVar[str]
    """The protocol's name, for people."""

    pipes: asyncio.SubprocessProtocol
    """Is connected to the process before `start`."""

    @abstractmethod
    async def start(self, options: Mapping[str, str]) -> None:
        """Shake hands, set the user's options, and wait until the engine is ready."""

    @abstractmethod
    async def move(self, turn: Turn, time_s: float | None) -> Any:
        """A legal action, within `time_s`. Raises `Resign` if the engine gives up."""

    @abstractmethod
    async def quit(self) -> None:
        """Ask the process to end, and wait until it has."""
