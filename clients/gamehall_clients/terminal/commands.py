"""What a user can type. A command goes to the hall as the method of the same name, and the hall checks the rest."""

from typing import Final, NamedTuple


class Command(NamedTuple):
    syntax: str
    purpose: str
    needs_turn: bool = False


COMMANDS: Final = {
    command.syntax.split()[0]: command
    for command in [
        Command("help", "list these commands"),
        Command("login NAME", "take a name; NAME#TOKEN claims a registered one"),
        Command("who [PAGE]", "list the players who can be challenged"),
        Command("play NAME [GAME]", "start a game with that player, and move first"),
        Command("place N", "mark cell 1 to 9 in tic-tac-toe", needs_turn=True),
        Command("move ACTION", "act in any game", needs_turn=True),
        Command("legal [PAGE]", "list the actions that you can take now"),
        Command("resign", "give the game up"),
        Command("draw", "offer a draw, or accept the offer that stands"),
        Command("games [PAGE]", "list the live games"),
        Command("observe ID [moves]", "watch a game; with moves, list its moves too"),
        Command("unobserve [ID]", "stop watching it"),
        Command("comment TEXT", "say something to all who watch that game"),
        Command("exit", "leave the hall, and any game"),
    ]
}


def split(line: str) -> tuple[str, str]:
    """The command word in lower case, and what follows it."""
    word, *rest = line.split(maxsplit=1) or [""]
    return word.lower(), "".join(rest).strip()


def help_text() -> str:
    return "\n".join(f"  {command.syntax:<20}{command.purpose}" for command in COMMANDS.values())
