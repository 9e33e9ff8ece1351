"""The frames between a matchmaker and its recorder: a tag, a length, and that many bytes."""

import struct
from typing import Final

HEAD: Final = struct.Struct("!cI")

SETTINGS: Final = b"S"
"""To the recorder, first: the hall's settings as JSON."""
WRITE: Final = b"W"
"""To the recorder: a `Writing`. It answers with the same tag, and nothing, once that is stored."""
MEMORY: Final = b"M"
"""From the recorder, once: a `Memory`."""
TROUBLE: Final = b"T"
"""From the recorder: why it could not load or store. It goes on trying."""


def frame(tag: bytes, body: bytes = b"") -> bytes:
    return HEAD.pack(tag, len(body)) + body
