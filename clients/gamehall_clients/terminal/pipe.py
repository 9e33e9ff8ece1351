"""Takes commands from a pipe or a file. A script cannot see the board, so the client does its waiting for it."""

import click

from gamehall_clients.terminal.client import Client
from gamehall_clients.terminal.commands import COMMANDS, split
from gamehall_clients.terminal.stdin import read_line


class Pipe:
    def show(self, text: str) -> None:
        click.echo(text)

    def complain(self, text: str) -> None:
        click.echo(text, err=True)

    async def drive(self, client: Client) -> None:
        activity = client.activity
        while (line := await read_line()) is not None:
            word, _ = split(line)
            if word == "exit":
                return
            if word in COMMANDS and COMMANDS[word].needs_turn:
                await client.until(lambda: activity.my_turn or not (activity.playing or activity.expects_game))
            await client.perform(line)
        # Leaving now would forfeit a game that the opponent's next move may end.
        game = activity.playing
        await client.until(lambda: game is None or activity.playing is not game or activity.my_turn)
        await client.until(lambda: activity.observing is None or activity.playing is not None)
