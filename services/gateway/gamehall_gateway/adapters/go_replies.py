"""Reads a Go player's replies: JSON values with nothing between them.

Every valid reply is a string, so any other value is refused at its first byte, and nothing can nest.
"""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from pydantic_core import from_json

from gamehall_gateway.sessions.redaction import quote

MAX_REPLY_BYTES: Final = 4096

_WHITESPACE: Final = b" \t\r\n"
_STRING: Final = re.compile(rb'"(?:[^"\\\x00-\x1f]|\\.)*+(?:(?P<whole>")|\\?\Z)')


class BadReply(Exception):
    """The message quotes what the player sent."""


class Reply(NamedTuple):
    text: str
    sent: bytes


class Replies:
    __slots__ = ("unread",)

    def __init__(self) -> None:
        self.unread = b""

    def feed(self, data: bytes) -> Iterator[Reply]:
        """The replies that are now whole. Raises `BadReply` at the first thing that cannot become one."""
        self.unread += data
        while unread := self.unread.lstrip(_WHITESPACE):
            self.unread = unread
            string = _STRING.match(unread, 0, MAX_REPLY_BYTES)
            if not string:
                raise _not_a_string(unread)
            if not string["whole"]:
                if len(unread) >= MAX_REPLY_BYTES:
                    raise BadReply(f"sent more than {MAX_REPLY_BYTES} bytes in one reply: {quote(unread)}")
                return
            try:
                text = from_json(string[0])
            except ValueError:
                raise _not_a_string(string[0]) from None
            self.unread = unread[string.end() :]
            yield Reply(text, string[0])
        self.unread = b""


def _not_a_string(sent: bytes) -> BadReply:
    return BadReply(f"sent {quote(sent)}, which is not a JSON string")
