"""What the writers of PGN and SGF share."""

from typing import Final

from gamehall_games.game import Options

RULING: Final = "ruling"
"""The reason in the outcome of a game that is exported with another result than it was played to."""


def plain(text: str) -> str:
    """Neither format can hold a control character."""
    return "".join(c if c.isprintable() else " " for c in text)


def decimal(number: float) -> str:
    """With no exponent, and no fraction if it is whole."""
    return f"{number:f}".rstrip("0").rstrip(".")


def move_limit_in_words(options: Options) -> str:
    """Empty if there is none."""
    if not options.move_timeout_s:
        return ""
    words = f"at most {decimal(options.move_timeout_s)} s a move"
    if options.max_extensions:
        words += f", with up to {options.max_extensions} x {decimal(options.extension_s)} s more on request"
    return words
