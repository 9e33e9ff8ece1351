"""`gamehall rerun`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Final

import click

from gamehall.local.folder_play.rerun import Subject, rerun, subject_of
from gamehall.options.records import Ask, takes_record
from gamehall.stopping import run_until_stopped
from gamehall_clients import ClientError
from gamehall_clients.programs.program import ON_STANDARD_STREAMS
from gamehall_clients.programs.stdio.turns import encode_turn
from gamehall_clients.rerun import words
from gamehall_clients.rerun.recorded import RecordedGame
from gamehall_proto.escapes import escaped
from gamehall_proto.names import key_of
from gamehall_proto.queries.record import ReplayGame

_STANDARD_OUTPUT: Final = Path("-")


class _CannotRerun(click.ClickException):
    exit_code = 2


class _Command(click.Command):
    """Keeps exit status 1 for what the program does."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ClientError as error:
            raise _CannotRerun(escaped(str(error))) from None


@click.command(cls=_Command)
@click.argument("number", metavar="GAME", type=click.IntRange(1, 2**53 - 1))
@click.argument("program", metavar="[FOLDER | FILE.py | -- COMMAND...]", nargs=-1)
@click.option("--as", "name", required=True, metavar="NAME", help="The player whose seat the program takes.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Which seat, from 0, if several have that name.")
@click.option("--input", "file", type=Path, metavar="FILE", help="Write the program's input here, or with - to stdout.")
@click.option("--keep-going", is_flag=True, help="Go on with the recorded game after a move that differs.")
@click.option(
    "--protocol",
    type=click.Choice(ON_STANDARD_STREAMS, case_sensitive=False),
    help="What the program speaks.  [default: its folder's, or stdio]",
)
@takes_record
def command(
    ask: Ask,
    number: int,
    program: tuple[str, ...],
    name: str,
    seat: int | None,
    file: Path | None,
    keep_going: bool,
    protocol: str | None,
) -> None:
    """Put a recorded game to a program, and find the first move that differs.

    The program sees what that player saw, and is never timed out. The exit status is 0 if it plays the same, 1 if it
    differs or fails, and 2 if the game could not be put to it.
    """
    if not (program or file):
        raise click.UsageError("give a FOLDER, a Python FILE or -- COMMAND to run, or --input FILE to write the turns")
    replay = partial(ask, ReplayGame, game=number)
    if (details := replay())["sealed"]:
        raise ClientError(f"{details['sealed']} It can be rerun only then, since that takes its seed.")
    game = RecordedGame(replay, _seat_of(name, seat, details["players"], number))
    subject = subject_of(program, protocol or "", game.table) if program else None
    if file:
        _write_input(game, file)
    if subject:
        run_until_stopped(_rerun(game, subject, keep_going))


async def _rerun(game: RecordedGame, subject: Subject, keep_going: bool) -> None:
    if not await rerun(game, subject, keep_going=keep_going):
        raise click.exceptions.Exit(1)


def _seat_of(name: str, seat: int | None, players: Sequence[str], number: int) -> int:
    seats = [each for each, player in enumerate(players) if key_of(player) == key_of(name.strip())]
    if not seats:
        raise ClientError(f"{name} did not play in game {number}; its players are {', '.join(players)}")
    if seat is None and len(seats) == 1:
        return seats[0]
    if seat is None or seat not in seats:
        raise ClientError(f"for {name} in game {number}, give --seat {' or '.join(map(str, seats))}")
    return seat


def _write_input(game: RecordedGame, file: Path) -> None:
    count = 0
    try:
        with click.open_file(file, "wb") as stream:
            for recorded in game.turns():
                stream.write(encode_turn(recorded.turn))
                count = recorded.number
    except BrokenPipeError:
        raise  # Click ends quietly, as a pipe to `head` needs.
    except OSError as error:
        raise ClientError(f"cannot write {file}: {error.strerror}") from None
    if file != _STANDARD_OUTPUT:
        click.echo(escaped(f"Wrote {words.count(count, 'turn')} to {file}, one on each line."), err=True)
    if game.tick_ms:
        click.echo(words.EVERY_TICK, err=True)
