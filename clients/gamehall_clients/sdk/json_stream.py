"""What every client of the JSON port does in the same way: encoding a request, reading a verdict, and saying hello."""

import asyncio
import json
import ssl
from dataclasses import dataclass
from typing import Any, Final, Self

from gamehall_clients.sdk.dial import CONNECT_TIMEOUT_S, ClientError, cause_of

MAX_LINE_BYTES: Final = 4 << 20
MISREADINGS: Final = (ValueError, LookupError, TypeError, RecursionError, asyncio.LimitOverrunError)
"""What reading a line raises if it is no message of this protocol."""
_VERSION: Final = 1
_ENCODER: Final = json.JSONEncoder(allow_nan=False)
"""`json.dumps` with an option would make a new one for every move."""

Message = dict[str, Any]


class Refused(ClientError):
    """The hall has turned a request down. `code` is the protocol's name for the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ConnectionLost(ClientError):
    """The connection is gone, or never was. `code` is the hall's, if it said goodbye."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def encode_request(command: str, /, **arguments: Any) -> bytes:
    return _ENCODER.encode({"do": command, **arguments}).encode() + b"\n"


def encode_hello(**terms: Any) -> bytes:
    """The request with which every connection begins."""
    return encode_request("hello", version=_VERSION, **terms)


def cause_in(message: Message) -> tuple[str, str]:
    """The code and the text of a refusal or a goodbye."""
    match message:
        case {"error": str(code), "message": str(text)}:
            return code, text
    raise TypeError("a refusal without a cause")


@dataclass(frozen=True)
class JsonStream:
    """A connection that has said hello. It reads only the responses that it waits for, so others can take it over."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    where: str
    is_encrypted: bool
    timeout_s: float
    """For each response."""

    @classmethod
    async def open(cls, host: str, port: int, tls: ssl.SSLContext | None, timeout_s: float, **terms: Any) -> Self:
        """`terms` are the arguments of `hello`. Whatever else listens there is sent nothing more, such as a token."""
        where = f"{host} port {port}"
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                reader, writer = await asyncio.open_connection(host, port, ssl=tls, limit=MAX_LINE_BYTES)
        except OSError as error:
            raise ConnectionLost(f"cannot connect to {where}: {cause_of(error)}") from None
        except UnicodeError:
            raise ClientError(f"{host!r} is not a host name") from None
        stream = cls(reader, writer, where, tls is not None, timeout_s)
        await stream.ask(encode_hello(**terms))
        return stream

    async def ask(self, request: bytes) -> Message:
        """The response. Raises `Refused` or `ConnectionLost`, and then the connection is closed."""
        try:
            self.writer.write(request)
            return await self._response()
        except BaseException:
            self.writer.close()
            raise

    async def hand_over(self, protocol: asyncio.Protocol) -> None:
        """It gets all that is unread and all that comes, sooner than a task that reads could. `writer` still works."""
        error, has_ended = self.reader.exception(), self.reader.at_eof() or self.writer.is_closing()
        self.reader.feed_eof()
        if not error:
            protocol.data_received(await self.reader.read())
        if error or has_ended:
            protocol.connection_lost(error if isinstance(error, OSError) else None)
        elif not self.writer.is_closing():
            self.writer.transport.set_protocol(protocol)

    async def _response(self) -> Message:
        try:
            async with asyncio.timeout(self.timeout_s):
                message: Message = json.loads(await self.reader.readuntil())
            match message:
                case {"ok": True}:
                    return message
                case {"event": "bye"}:
                    code, text = cause_in(message)
                    raise ConnectionLost(text, code)
            raise Refused(*cause_in(message))
        except OSError as error:
            raise ConnectionLost(f"no answer from {self.where}: {cause_of(error)}") from None
        except asyncio.IncompleteReadError as error:
            if error.partial:
                raise self.not_a_hall() from None
            # A proxy that speaks TLS may hang up on plain text.
            advice = "" if self.is_encrypted else "; if that port speaks TLS, give --tls"
            raise ConnectionLost(f"{self.where} closed the connection{advice}") from None
        except MISREADINGS:
            raise self.not_a_hall() from None

    def not_a_hall(self) -> ConnectionLost:
        return ConnectionLost(f"{self.where} is not a hall's JSON port")
