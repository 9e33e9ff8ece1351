"""The errors of an engine that has failed."""

from typing import ClassVar

from gamehall_clients.programs.launchers.run import Usage
from gamehall_proto.escapes import escaped
from gamehall_proto.runs import Failure


class EngineFault(Exception):
    """The engine cannot go on. The text completes "the engine ...", and other players see it."""

    kind: ClassVar[Failure] = "crash"

    def __init__(self, text: str) -> None:
        super().__init__(escaped(text))  # It may quote the engine.
        self.usage = Usage()
        """What it had used, if it failed before it could be given a game."""


class TooLate(EngineFault):
    """It has missed a deadline."""

    kind = "timeout"


class WrongAnswer(EngineFault):
    """It has answered a turn with something that the rules do not allow."""

    kind = "illegal_move"


class BrokenLimit(EngineFault):
    """Its launcher has ended it."""
