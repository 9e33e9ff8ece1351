"""The file that keeps what one program prints, over all its runs."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

MAX_BYTES: Final = 4 << 20
"""A file that would grow larger takes the place of the one before it."""
_NOTE: Final = "[gamehall "
_TAIL_BYTES: Final = 1024
_MAX_QUOTED_CHARACTERS: Final = 200


class Output:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_mid_line = False

    def write(self, data: bytes) -> None:
        self._is_mid_line = not data.endswith(b"\n")
        with suppress(OSError):  # A full disk must cost nobody a game.
            if self.path.exists() and self.path.stat().st_size + len(data) > MAX_BYTES:
                self.path.replace(f"{self.path}.1")
            with self.path.open("ab") as file:
                file.write(data)

    def note(self, text: str) -> None:
        """Add a line of our own."""
        self.write(b"\n" * self._is_mid_line + os.fsencode(f"{_NOTE}{time.strftime('%H:%M:%S')}] {text}\n"))

    def last_run(self) -> str:
        """How the last run ended, and the last line that it printed."""
        try:
            with self.path.open("rb") as file:
                file.seek(max(0, self.path.stat().st_size - _TAIL_BYTES))
                *before, note = file.read().decode(errors="replace").strip().split("\n")
        except OSError as error:
            return f"cannot read its output: {error.strerror}"
        printed = next((line.strip() for line in reversed(before) if line.strip()), _NOTE)
        ending = note.partition("] ")[2]
        return ending if printed.startswith(_NOTE) else f"{ending} after: {printed[:_MAX_QUOTED_CHARACTERS]}"
