"""Reads the hall's messages. Control characters are removed here, so nothing further on can print one."""

from asyncio import StreamReader
from dataclasses import dataclass
from typing import Final

from gamehall_clients.sdk.dial import ClientError
from gamehall_proto.names import is_plain

MAX_MESSAGE_BYTES: Final = 1 << 20
_NOT_A_HALL: Final = "the server does not speak the text protocol; check the port"


@dataclass(frozen=True)
class Message:
    first_line: str
    headers: list[tuple[str, str]]

    @property
    def event(self) -> str:
        """The kind of event; empty for a response."""
        return self.first_line.removeprefix("EVENT ") if self.first_line.startswith("EVENT ") else ""

    @property
    def ok(self) -> bool:
        return self.first_line.startswith("200")

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.headers if name == key]

    def __getitem__(self, key: str) -> str:
        """The first such header; empty if there is none."""
        return next(iter(self.all(key)), "")


def without_controls(text: str) -> str:
    return "".join(filter(is_plain, text))


async def read_message(reader: StreamReader) -> Message | None:
    """The next message, or `None` when the connection has ended."""
    lines: list[str] = []
    size_bytes = 0
    while True:
        try:
            data = await reader.readline()
        except OSError:
            return None
        except ValueError:
            raise ClientError(_NOT_A_HALL) from None
        if not data:
            return None
        line = without_controls(data.decode(errors="replace"))
        size_bytes += len(data)
        if size_bytes > MAX_MESSAGE_BYTES or not (lines or line[:3].isdecimal() or line.startswith("EVENT ")):
            raise ClientError(_NOT_A_HALL)
        if not line:
            parts = (header.partition(":") for header in lines[1:])
            return Message(lines[0], [(key, value.removeprefix(" ")) for key, _, value in parts])
        lines.append(line)
