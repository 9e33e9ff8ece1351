"""What a relay asks of the hall's JSON port."""

import asyncio
import json
import ssl
from dataclasses import dataclass, field
from typing import Final

from gamehall_clients.relay.end import End
from gamehall_clients.sdk.connection import MAX_LINE_BYTES, ConnectionLost, Message, Refused
from gamehall_clients.sdk.dial import ClientError, cause_of

_HELLO: Final = {"do": "hello", "version": 1}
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
        return await self._ask({"do": "switch", "protocol": protocol})

    async def connections(self) -> list[Message]:
        """The name's recent connections, newest first. This checks the token, and disturbs none of them."""
        end, answer = await self._ask({"do": "connections"})
        end.close()
        entries = answer.get("connections")
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            raise self._stranger()
        return entries

    async def _ask(self, request: Message) -> tuple[End, Message]:
        for delay_s in _RETRY_DELAYS_S:
            try:
                return await self._ask_once(request)
            except Refused as refusal:
                if refusal.code not in _PASSING:
                    raise
            await asyncio.sleep(delay_s)
        return await self._ask_once(request)

    async def _ask_once(self, request: Message) -> tuple[End, Message]:
        try:
            async with asyncio.timeout(_ANSWER_TIMEOUT_S):
                end = End(*await asyncio.open_connection(self.host, self.port, ssl=self.tls, limit=MAX_LINE_BYTES))
                try:
                    await self._exchange(end, _HELLO)  # Whatever else listens there is never sent the token.
                    return end, await self._exchange(end, {**request, "name": self.name, "token": self.token})
                except BaseException:
                    end.close()
                    raise
        except OSError as error:
            raise ConnectionLost(f"cannot connect to {self.host} port {self.port}: {cause_of(error)}") from None
        except UnicodeError:
            raise ClientError(f"{self.host!r} is not a host name") from None

    async def _exchange(self, end: End, request: Message) -> Message:
        await end.send(json.dumps(request).encode() + b"\n")
        try:
            answer: Message = json.loads(await end.reader.readline())
            if not answer.get("ok"):
                raise Refused(answer["error"], answer["message"])
        except (ValueError, LookupError, AttributeError, RecursionError):
            raise self._stranger() from None
        return answer

    def _stranger(self) -> ConnectionLost:
        advice = "" if self.tls else ", or it needs --tls"
        return ConnectionLost(f"{self.host} port {self.port} is not a hall's JSON port{advice}")
