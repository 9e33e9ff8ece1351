"""Takes commands from a person. Whatever the hall sends is printed above the line that is being typed."""

from collections.abc import AsyncGenerator, Iterator
from pathlib import Path

from click import style
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.patch_stdout import patch_stdout

from gamehall_clients.terminal.client import Client
from gamehall_clients.terminal.commands import COMMANDS, split
from gamehall_clients.terminal.history import CommandHistory


class Prompt:
    def __init__(self, history_file: Path) -> None:
        self._history = CommandHistory(history_file)

    def show(self, text: str) -> None:
        print(text, flush=True)

    def complain(self, text: str) -> None:
        self.show(style(text, fg="red"))

    async def drive(self, client: Client) -> None:
        session: PromptSession[str] = PromptSession(
            lambda: f"{client.activity.name}> ",
            history=self._history,
            completer=_HallCompleter(client),
            complete_while_typing=False,
            reserve_space_for_menu=4,
        )
        self.show("Type help for the commands." if client.activity.name else "Begin with: login NAME. Or type help.")
        with patch_stdout(raw=True):
            while True:
                try:
                    text = await session.prompt_async()
                except KeyboardInterrupt:
                    self.show("To leave, type exit or press Ctrl-D.")
                    continue
                except EOFError:
                    return
                for line in text.splitlines():
                    if split(line)[0] == "exit":
                        return
                    await client.perform(line)


class _HallCompleter(Completer):
    """Asks the hall at each Tab, so that it offers the players and the games of that moment."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        raise TypeError("completing needs the event loop")

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        before, _, typed = document.text_before_cursor.rpartition(" ")
        for text, note in (await self._choices(before.lower().split())).items():
            if text.casefold().startswith(typed.casefold()):
                yield Completion(text, -len(typed), display_meta=note)

    async def _choices(self, words: list[str]) -> dict[str, str]:
        """What can follow those words, each with a note."""
        activity = self._client.activity
        match words:
            case []:
                return {word: command.purpose for word, command in COMMANDS.items()}
            case ["play"]:
                players = (await self._client.ask("who", quiet=True)).all("Player")
                return {player: "" for player in players if player != activity.name}
            case ["observe"]:
                listings = (await self._client.ask("games", quiet=True)).all("Game")
                return {game: note for game, _, note in (listing.partition(" ") for listing in listings)}
            case ["unobserve"] if activity.observing:
                return {activity.observing.id: activity.observing.kind}
        return {}
