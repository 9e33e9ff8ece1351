"""Takes commands from a pipe or a file. A script cannot see the board, so the client does its waiting for it."""

import asyncio
import sys
from concurrent.futures import Future
from io import FileIO
from threading import Thread
from typing import Final

import click

from gamehall_clients.dial import ClientError
from gamehall_clients.terminal.client import Client
from gamehall_clients.terminal.commands import COMMANDS, split

MAX_LINE_BYTES: Final = 65536


class Pipe:
    def show(self, text: str) -> None:
        click.echo(text)

    def complain(self, text: str) -> None:
        click.echo(text, err=True)

    async def drive(self, client: Client) -> None:
        visit = client.visit
        while data := await _read_line():
            line = _decode(data)
            word, _ = split(line)
            if word == "exit":
                return
            if word in COMMANDS and COMMANDS[word].needs_turn:
                await client.until(lambda: visit.my_turn or not (visit.playing or visit.expects_game))
            await client.perform(line)
        # Leaving now would forfeit a game that the opponent's next move may end.
        game = visit.playing
        await client.until(lambda: game is None or visit.playing is not game or visit.my_turn)
        await client.until(lambda: visit.observing is None or visit.playing is not None)


def _decode(data: bytes) -> str:
    if len(data) > MAX_LINE_BYTES:
        raise ClientError(f"a line of the input has more than {MAX_LINE_BYTES} bytes")
    if b"\0" in data:
        raise ClientError("the input is not UTF-8 text")
    return data.decode("utf-8-sig", errors="surrogateescape")


async def _read_line() -> bytes:
    """Windows cannot poll a pipe, so a thread reads it: a daemon, unbuffered, so that an idle pipe delays no exit."""
    line: Future[bytes] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(FileIO(sys.stdin.fileno(), closefd=False).readline(MAX_LINE_BYTES + 1))
        except OSError as error:
            line.set_exception(ClientError(f"cannot read the input: {error.strerror}"))

    Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(line)
