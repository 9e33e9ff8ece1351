"""Remembers typed commands from one run to the next."""

from contextlib import suppress
from pathlib import Path
from typing import Final

from prompt_toolkit.history import History

MAX_LINES: Final = 1000


class CommandHistory(History):
    """A file that cannot be read or written costs the history, and never the game."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def append_string(self, string: str) -> None:
        # Any `#` may begin a token: the command before it can be mistyped.
        if "#" not in string:
            super().append_string(string)

    def load_history_strings(self) -> list[str]:
        try:
            return self._path.read_text("utf-8", errors="replace").splitlines()[::-1]
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        newest_first = [string, *self.load_history_strings()][:MAX_LINES]
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._path.write_text("\n".join(reversed(newest_first)) + "\n", "utf-8", errors="replace")
