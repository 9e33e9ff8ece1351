"""The error of an engine that has failed."""

from gamehall_proto.escapes import escaped


class EngineFault(Exception):
    """The engine cannot go on. The text completes "the engine ...", and other players see it."""

    def __init__(self, text: str) -> None:
        super().__init__(escaped(text))  # It may quote the engine.
