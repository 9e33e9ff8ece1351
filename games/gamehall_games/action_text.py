"""An action as a short text, for a game that has no notation of its own."""

from typing import Final

from pydantic_core import to_json

MAX_NOTATION_CHARACTERS: Final = 40


def action_text(action: object) -> str:
    """A string as it is, a flat list as its items with spaces between them, and anything else as JSON."""
    is_flat = isinstance(action, list | tuple) and not any(isinstance(item, list | tuple | dict) for item in action)
    items = action if is_flat and action and isinstance(action, list | tuple) else [action]
    text = " ".join(item if isinstance(item, str) else to_json(item).decode() for item in items)
    return one_line(text, MAX_NOTATION_CHARACTERS) or '""'


def one_line(text: str, max_characters: int) -> str:
    """Printable, with single spaces, and ending in an ellipsis if it was too long."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= max_characters else f"{line[: max_characters - 1].rstrip()}…"
