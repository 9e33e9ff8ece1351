"""Failures that an operator can fix."""

from gamehall_proto.errors import ExplainedError


class StartupError(ExplainedError):
    """A process cannot start. The message is one line that names the cause."""
