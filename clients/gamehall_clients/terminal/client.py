"""One connection to a hall: sends what the user types, and shows what comes back as it comes."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Final, NamedTuple, Protocol

from gamehall_clients.sdk.dial import ClientError, dial
from gamehall_clients.terminal.activity import Activity
from gamehall_clients.terminal.commands import COMMANDS, help_text, split
from gamehall_clients.terminal.messages import MAX_MESSAGE_BYTES, Message, read_message, without_controls
from gamehall_proto.names import split_token

RESPONSE_TIMEOUT_S: Final = 60


class Console(Protocol):
    """Where commands come from, and where text goes."""

    def show(self, text: str) -> None: ...

    def complain(self, text: str) -> None: ...

    def drive(self, client: "Client") -> Coroutine[None, None, None]:
        """Pass commands to the client until there are no more."""


class _Request(NamedTuple):
    word: str
    argument: str
    quiet: bool
    response: asyncio.Future[Message]


class Client:
    def __init__(self, writer: asyncio.StreamWriter, console: Console, auto: bool, sends_tokens: bool) -> None:
        self.activity = Activity()
        self.refusals = 0
        self._writer = writer
        self._console = console
        self._auto = auto
        self._sends_tokens = sends_tokens
        self._pending: deque[_Request] = deque()
        self._changed = asyncio.Event()

    async def perform(self, line: str) -> None:
        """Carry out a line that the user typed, and wait for the hall's response."""
        word, argument = split(line)
        if word == "help":
            self._console.show(help_text())
        elif word == "login" and split_token(argument)[1] and not self._sends_tokens:
            self._refuse("this port is not encrypted; to send a token in clear, name the host and port, not the site")
        elif word in COMMANDS:
            if word == "login" and self._auto and len(argument.split()) == 1:
                argument += " AUTO"
            elif word == "unobserve" and not argument and self.activity.observing:
                argument = self.activity.observing.id
            await self.ask(word, argument)
        elif word:
            self._refuse(f"there is no command {without_controls(split_token(word)[0])[:40]}; try help")

    async def ask(self, word: str, argument: str = "", *, quiet: bool = False) -> Message:
        request = _Request(word, argument, quiet, asyncio.get_running_loop().create_future())
        self._pending.append(request)
        # A line break would make two requests of one. Bytes that were not UTF-8 stay so, for the hall to refuse.
        line = f"{word.upper()} {argument}".replace("\n", " ")
        self._writer.write(f"{line}\r\n".encode(errors="surrogatepass"))
        try:
            return await asyncio.wait_for(request.response, RESPONSE_TIMEOUT_S)
        except TimeoutError:
            raise ClientError(f"the hall did not answer within {RESPONSE_TIMEOUT_S} s") from None

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        """Show each message, until the hall acknowledges `exit`."""
        while message := await read_message(reader):
            self._changed.set()
            if message.event == "bye":
                raise ClientError(f"the hall closed the connection: {message['Reason']}")
            if message.event:
                self._show(self.activity.event(message))
            elif self._pending:
                request = self._pending.popleft()
                self._answer(request, message)
                if request.word == "exit" and message.ok:
                    return
        raise ClientError("the connection to the hall was lost")

    def _answer(self, request: _Request, message: Message) -> None:
        if not request.quiet:
            self._show(self.activity.response(request.word, request.argument, message))
            if not message.ok:
                self._refuse(message["Reason"])
        if not request.response.done():
            request.response.set_result(message)

    def _show(self, text: str) -> None:
        if text:
            self._console.show(text)

    def _refuse(self, reason: str) -> None:
        self.refusals += 1
        self._console.complain(f"Error: {reason}")


async def run_session(
    host: str, port: int, console: Console, *, name: str | None, auto: bool, sends_tokens: bool
) -> int:
    """Stay until the user leaves, and return how many commands were refused."""
    reader, writer = await asyncio.open_connection(sock=dial(host, port), limit=MAX_MESSAGE_BYTES)
    client = Client(writer, console, auto, sends_tokens)

    async def talk() -> None:
        if name is not None:
            await client.perform(f"login {name}")
        await console.drive(client)
        await client.ask("exit")

    tasks = asyncio.create_task(client.listen(reader)), asyncio.create_task(talk())
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        writer.close()
    return client.refusals
