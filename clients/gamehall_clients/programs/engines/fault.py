"""The errors of an engine that has failed."""

from gamehall_clients.programs.launchers.run import Usage
from gamehall_proto.escapes import escaped


class EngineFault(Exception):
    """The engine cannot go on. The text completes "the engine ...", and other players see it."""

    def __init__(self, text: str) -> None:
        super().__init__(escaped(text))  # It may quote the engine.
        self.usage = Usage()
        """What it had used, if it failed before it could be given a game."""


class TooLate(EngineFault):
    """It has missed a deadline outside a game."""


class BrokenLimit(EngineFault):
    """Its launcher has ended it."""
