"""What a relay asks of the hall's JSON port."""

import asyncio
import ssl
from dataclasses import dataclass, field
from typing import Final

from gamehall_clients.relay.end import End
from gamehall_clients.sdk.json_stream import ConnectionLost, JsonStream, Message, Refused, encode_request

_ANSWER_TIMEOUT_S: Final = 20
_PASSING: Final = ("unavailable", "name_taken")
"""A hall that has just opened cannot check tokens yet, and a restarted client's name may not be free yet."""
_RETRY_DELAYS_S: Final = (0.1, 0.2, 0.4, 0.8, 1.6, 3.2)


@dataclass(frozen=True)
class Hall:
    host: str
    port: int
    name: str
    token: str = field(repr=False)
    tls: ssl.SSLContext | None

    async def switch(self, protocol: str) -> tuple[End, Message]:
        """A connection that is logged in and speaks that protocol from its next byte, and the hall's answer."""
        stream, answer = await self._ask("switch", protocol=protocol)
        return End(stream.reader, stream.writer), answer

    async def connections(self) -> list[Message]:
        """The name's recent connections, newest first. This checks the token, and disturbs none of them."""
        stream, answer = await self._ask("connections")
        stream.writer.close()
        connections = answer.get("connections")
        if not (isinstance(connections, list) and all(isinstance(each, dict) for each in connections)):
            raise stream.not_a_hall()
        return connections

    async def _ask(self, command: str, **arguments: str) -> tuple[JsonStream, Message]:
        request = encode_request(command, **arguments, name=self.name, token=self.token)
        for delay_s in _RETRY_DELAYS_S:
            try:
                return await self._ask_once(request)
            except (Refused, ConnectionLost) as error:
                if error.code not in _PASSING:
                    raise
            await asyncio.sleep(delay_s)
        return await self._ask_once(request)

    async def _ask_once(self, request: bytes) -> tuple[JsonStream, Message]:
        stream = await JsonStream.open(self.host, self.port, self.tls, _ANSWER_TIMEOUT_S)
        return stream, await stream.ask(request)
