"""`gamehall games`."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Final

import click
from rich.table import Column, Table

from gamehall.commands.games_steps import describe_step, end_time, heading, position
from gamehall.commands.games_verdict import places_in, result_of, verdict
from gamehall.console import output_console
from gamehall.options.records import Ask, NoToken, takes_private_record, takes_record
from gamehall_clients import ClientError
from gamehall_clients.programs.log import lines_of
from gamehall_clients.sdk.api import TokenRefused, Unavailable
from gamehall_clients.sdk.paging import items, pages
from gamehall_games.catalog import game_names, load_game
from gamehall_games.contract import GameFault
from gamehall_proto.escapes import fully_escaped
from gamehall_proto.names import key_of
from gamehall_proto.queries.record import ExportForReview, ExportGame, ListRuns, ListStoredGames, ReplayGame, ReviewGame

_PAGE: Final = 200
_NUMBER: Final = click.IntRange(1, 2**53 - 1)


def _read_time(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    try:
        return text and datetime.fromisoformat(text).astimezone().isoformat()
    except (ValueError, OverflowError):
        raise click.BadParameter("write a date or a time, such as 2030-05-17 or 2030-05-17T14:00") from None


def _takes_filters(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--since", metavar="TIME", callback=_read_time, help="Only from this local date or time on."),
        click.option("--reason", help="Only games that ended for this reason, as `list` shows it: timeout, say."),
        click.option("--tournament", type=_NUMBER, metavar="N", help="Only this tournament's games."),
        click.option("--arena", type=_NUMBER, metavar="N", help="This arena's games, which are otherwise left out."),
        click.option("--player", metavar="NAME", help="Only this player's games."),
        click.option("--game", "kind", metavar="NAME", help="Only games of this kind, such as chess."),
    ):
        command = option(command)
    return command


@click.group(context_settings={"show_default": True})
def command() -> None:
    """List, replay and export finished games."""


@command.command("list")
@_takes_filters
@click.option("--limit", type=_NUMBER, metavar="N", default=20, help="The most games to list.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@takes_record
def list_games(ask: Ask, limit: int, as_json: bool, **filters: Any) -> None:
    """List the games that match, the latest first."""
    games = list(islice(_matching(ask, filters), limit))
    if as_json:
        click.echo("".join(f"{json.dumps(game)}\n" for game in games), nl=False)
    elif not games:
        click.echo("No game on record matches." + " An arena's games need --arena." * (not filters["arena"]))
    else:
        table = Table(*(Column(name, overflow="fold") for name in ("No.", "Game", "Ended", "Players", "Result", "Why")))
        for game in games:
            result = ", ".join(places_in(game)) or result_of(game)
            cells = game["game"], game["kind"], end_time(game), ", ".join(game["players"]), result, _why(game)
            table.add_row(*(fully_escaped(str(cell)) for cell in cells))
        output_console(markup=False, highlight=False, emoji=False).print(table)


@command.command()
@click.argument("number", type=_NUMBER)
@click.option("--boards", is_flag=True, help="Show the position after every action, not only the first and last.")
@takes_private_record
def show(ask: Ask, number: int, boards: bool) -> None:
    """Replay a game, and say how it ended. With the admin token, that includes the end of the loser's log."""
    runs = None
    departures: dict[int, Any] = {}
    for game in pages(partial(_replay, ask, number), "steps", "start"):
        if runs is None:  # Before anything is printed, since a refused token starts the command again.
            runs = game["runs"]
            with suppress(NoToken):
                runs = runs and ask(ListRuns, game=number)["runs"]
        for step in game["steps"]:
            for line in describe_step(game, step) if step["step"] else heading(game):
                click.echo(fully_escaped(line))
            if (state := step["state"]) and (boards or (step["step"] in (0, game["length"]) and "tick_ms" not in game)):
                click.echo(position(game["kind"], state.get("view", state.get("changes"))))
            acts = step.get("deeds", [step])
            departures |= {act["seat"]: act for act in acts if "reason" in act or act["type"] == "timeout"}
    click.echo("\n".join(map(fully_escaped, verdict(game, runs or (), departures))))


@command.command()
@click.argument("number", type=_NUMBER)
@click.option("--as", "name", required=True, metavar="NAME", help="The player whose program it was.")
@takes_private_record
def log(ask: Ask, number: int, name: str) -> None:
    """Print what a program logged in a game. This needs the admin token, or the data folder."""
    runs = ask(ListRuns, game=number)["runs"]
    if not (found := [run for run in runs if key_of(run["name"]) == key_of(name)]):
        kept = f"only of {', '.join(run['name'] for run in runs)}" if runs else "since only tournament run keeps logs"
        raise ClientError(fully_escaped(f"game {number} has no log of {name}, {kept}"))
    for line in lines_of(found[0]["log"]):
        click.echo("\t".join(map(fully_escaped, line.split("\t"))))


@command.command()
@click.argument("numbers", nargs=-1, type=_NUMBER)
@_takes_filters
@click.option("--format", help="pgn, sgf or json. By default the game's own, or json if the games may be mixed.")
@click.option("--into", type=Path, metavar="DIR", help="Write a file for each game, instead of to standard output.")
@takes_private_record
def export(ask: Ask, numbers: tuple[int, ...], format: str | None, into: Path | None, **filters: Any) -> None:
    """Export the games with these numbers, or all that match, the latest first. A sealed one needs the admin token."""
    if numbers and any(filters.values()):
        raise click.UsageError("give numbers or filters, not both")
    if not (numbers or filters["kind"] or into) and not format:
        format = "json"
    if format and format.lower() != "json" and not (numbers or filters["kind"]):
        filters["kind"] = _kind_that_exports(format.lower())
        click.echo(f"Only {filters['kind']} games are exported. For games of every kind, give --format json.", err=True)
    left_out = 0
    for number in numbers or (game["game"] for game in _matching(ask, filters)):
        try:
            _write(_exported(ask, number, format), into)
        except Unavailable as error:
            raise ClientError(f"the export stopped at game {number}: {error}") from None
        except ClientError as error:
            click.echo(fully_escaped(f"Game {number} is left out: {error}"), err=True)
            left_out += 1
    if left_out:
        raise SystemExit(1)


def _matching(ask: Ask, filters: dict[str, Any]) -> Iterator[Any]:
    return items(partial(ask, ListStoredGames, limit=_PAGE, **filters), "games", "cursor")


def _why(game: Any) -> str:
    """The reason comes first, as `--reason` takes it. If one forfeit is all there is to it, that says enough."""
    forfeits = game["forfeits"]
    if [each["reason"] for each in forfeits] == [game["reason"]]:
        forfeits = []
    clauses = [game["reason"], *(f"{game['players'][each['seat']]} out: {each['reason']}" for each in forfeits)]
    return "; ".join([*clauses, game["ruling"]["message"]] if game["ruling"] else clauses)


def _replay(ask: Ask, number: int, start: int = 0) -> Any:
    page = ask(ReplayGame, game=number, start=start)
    if page["sealed"]:
        with suppress(NoToken):
            page = ask(ReviewGame, game=number, start=start)
    return page


def _exported(ask: Ask, number: int, format: str | None) -> Any:
    """The token is tried only if the public is refused, since one that was merely found may be another hall's."""
    try:
        return ask(ExportGame, game=number, format=format)
    except Unavailable:
        raise
    except ClientError:
        with suppress(NoToken, TokenRefused):
            return ask(ExportForReview, game=number, format=format)
        raise


def _kind_that_exports(format: str) -> str:
    for kind in game_names():
        with suppress(GameFault):
            if load_game(kind).export_format == format:
                return kind
    raise click.UsageError(f"no game here exports as {format}")


def _write(exported: Any, folder: Path | None) -> None:
    content = exported["text"].encode() + (b"" if exported["format"] == "json" else b"\n")
    if folder is None:
        click.echo(content, nl=False)
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / Path(exported["file"]).name).write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"cannot write into {folder}: {error.strerror}") from None
