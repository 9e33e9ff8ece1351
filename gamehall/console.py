"""Where the commands print their tables."""

import os
from typing import Any, Final

from rich.console import Console

_FILE_WIDTH: Final = 1000


def output_console(**options: Any) -> Console:
    """A file or a pipe has no edge, so no name in it is broken over two lines."""
    console = Console(**options)
    if not (console.is_terminal or "COLUMNS" in os.environ):
        console.width = _FILE_WIDTH
    return console
