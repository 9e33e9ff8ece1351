"""The flags that describe a tournament and its game, for the commands that create one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Final

import click

from gamehall.options.flags import game_options
from gamehall_competitions.formats import FORMATS
from gamehall_competitions.rules import RULES
from gamehall_proto.tournament import Spec

_CLOCKS: Final = ("clock_s", "increment_s", "move_timeout_s")

_Command = Callable[..., None]


def choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _seconds(flag: str, description: str) -> Callable[[_Command], _Command]:
    name = f"{flag.removeprefix('--').replace('-', '_')}_s"
    default = Spec.model_fields[name].default if name in Spec.model_fields else None
    return click.option(flag, name, type=float, default=default, metavar="SECONDS", help=description)


_GAME_OPTIONS: Final = (
    click.option("--seats", type=int, metavar="N", help="In each game.  [default: the fewest that the game allows]"),
    _seconds("--clock", "Each player's time for a game."),
    _seconds(
        "--increment", "Added to the clock after each move. Unless you give it, the game's own stays: 10 in chess."
    ),
    _seconds("--move-timeout", "Time for one move."),
    click.option("--option", "assignments", multiple=True, metavar="KEY=VALUE", help="An option of the game."),
)
_OPTIONS: Final = (
    click.option("--title", default="", help="What to call it."),
    click.option("--format", type=choice(*FORMATS), default="league"),
    click.option("--rules", type=choice(*RULES), default="usual", help="For draws, byes and forfeits."),
    click.option("--rounds", type=int, metavar="N", help="For a Swiss.  [default: enough to find a winner]"),
    click.option(
        "--games-per-pairing",
        type=int,
        default=1,
        metavar="N",
        help="Seats alternate. With more than two, this is rounded up to a multiple of them.",
    ),
    _seconds("--absent-wait", "How long an entrant may be away before it forfeits."),
    _seconds("--busy-wait", "How long a game waits for an entrant who is here but not free."),
    click.option("--default-player", default="", metavar="NAME", help="The house player behind default players."),
    click.option("--seed", type=int, metavar="N", help="For the coin."),
)


def takes_game(*, required: bool = True) -> Callable[[_Command], _Command]:
    """Give a command the flags for a game and its time control, and pass it `game`, `seats` and `options`."""

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_game(assignments: tuple[str, ...], **arguments: Any) -> None:
            clocks = {key: seconds for key in _CLOCKS if (seconds := arguments.pop(key)) is not None}
            command(options=game_options(assignments) | clocks, **arguments)

        game = click.option("--game", required=required, help="A game for two to six, such as chess.")
        for option in reversed([game, *_GAME_OPTIONS]):
            option(with_game)
        return with_game

    return decorate


def takes_spec(*, needs_game: bool = True) -> Callable[[_Command], _Command]:
    """Give a command all those flags, and pass it `spec`: the fields of a `Spec`, all but who takes part."""

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_spec(**arguments: Any) -> None:
            spec = {key: arguments.pop(key) for key in list(arguments) if key in Spec.model_fields}
            if spec["seats"] is None:
                del spec["seats"]
            command(spec=spec, **arguments)

        for option in reversed(_OPTIONS):
            option(with_spec)
        return takes_game(required=needs_game)(with_spec)

    return decorate
