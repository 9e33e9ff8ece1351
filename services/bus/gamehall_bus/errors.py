"""Failures that an operator can fix."""


class StartupError(Exception):
    """A process cannot start. The message is one line that names the cause, and needs no traceback."""
