"""Ties children to their parent, so that none outlives it even when it is killed.

The parent holds the writing end of a pipe and never writes. The kernel closes that end when the parent
goes, for whatever reason, and the reading end that each child inherited becomes readable.
"""

import os
import subprocess
from collections.abc import Mapping, Sequence

VARIABLE = "HALL_PARENT_PIPE_FD"


class ParentPipe:
    """The parent's end."""

    def __init__(self) -> None:
        self._reader, self._writer = os.pipe()

    def spawn(
        self, command: Sequence[str], *, env: Mapping[str, str] | None = None, pass_fds: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        """Start a child. It gets its own session, so a terminal's Ctrl-C reaches only the parent."""
        return subprocess.Popen(
            command,
            env={**(os.environ if env is None else env), VARIABLE: str(self._reader)},
            pass_fds=(self._reader, *pass_fds),
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )

    def close(self) -> None:
        """Let go of every child."""
        os.close(self._reader)
        os.close(self._writer)

    @staticmethod
    def inherited() -> int | None:
        """In a child, the descriptor that becomes readable when the parent is gone."""
        descriptor = os.environ.get(VARIABLE)
        return None if descriptor is None else int(descriptor)
