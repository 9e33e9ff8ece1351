"""Makes what a client sent fit for a log and the record: short, on one line, and without anything like a token."""

import re
from typing import Final

from gamehall_proto.escapes import fully_escaped

MAX_QUOTED_CHARACTERS: Final = 100
MAX_READ_BYTES: Final = 4096

_TOKEN: Final = re.compile(r"""(#|token["']\s*:\s*["'])\s*[\w.-]{4,}|[0-9a-f]{24,}""", re.IGNORECASE)


def quote(sent: bytes) -> str:
    return tidy(sent[:MAX_READ_BYTES].strip(b" \t\r\n").decode(errors="backslashreplace"), MAX_QUOTED_CHARACTERS)


def tidy(text: str, max_characters: int) -> str:
    text = _TOKEN.sub(r"\1...", text[:MAX_READ_BYTES])
    shown = fully_escaped(text[: max_characters + 1])
    return shown if len(shown) <= max_characters else f"{shown[:max_characters]}..."
