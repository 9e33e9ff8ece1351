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
from rich.console import Console
from rich.table import Column, Table

from gamehall.options.records import Ask, takes_record
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Unavailable
from gamehall_clients.sdk.paging import items, pages
from gamehall_clients.terminal.boards import RENDERERS
from gamehall_games.catalog import game_names, load_game
from gamehall_games.contract import GameFault
from gamehall_proto.escapes import fully_escaped
from gamehall_proto.queries.record import ExportGame, ListStoredGames, ReplayGame

_PAGE: Final = 200
_NUMBER: Final = click.IntRange(1, 2**53 - 1)
_REFUSALS: Final = ("illegal_action", "malformed_action")
_ACTS: Final = {"extend": "asks for more time", "timeout": "runs out of time", "draw": "offers or accepts a draw"}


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
        click.echo("No game on record matches.")
    else:
        table = Table(*(Column(name, overflow="fold") for name in ("No.", "Game", "Ended", "Players", "Result", "Why")))
        for game in games:
            why = f"{game['reason']}; {game['ruling']['message']}" if game["ruling"] else game["reason"]
            cells = game["game"], game["kind"], _ended(game), ", ".join(game["players"]), _result(game), why
            table.add_row(*(fully_escaped(str(cell)) for cell in cells))
        Console(markup=False, highlight=False, emoji=False).print(table)


@command.command()
@click.argument("number", type=_NUMBER)
@click.option("--boards", is_flag=True, help="Show the position after every action, not only the first and last.")
@takes_record
def show(ask: Ask, number: int, boards: bool) -> None:
    """Replay a game, and say how it ended."""
    for game in pages(partial(ask, ReplayGame, game=number), "steps", "start"):
        for step in game["steps"]:
            for line in _describe_step(game, step) if step["step"] else _heading(game):
                click.echo(fully_escaped(line))
            if (state := step["state"]) and (boards or (step["step"] in (0, game["length"]) and "tick_ms" not in game)):
                click.echo(_position(game["kind"], state.get("view", state.get("changes"))))
    click.echo("\n".join(map(fully_escaped, _verdict(game))))


@command.command()
@click.argument("numbers", nargs=-1, type=_NUMBER)
@_takes_filters
@click.option("--format", help="pgn, sgf or json. By default the game's own, or json if the games may be mixed.")
@click.option("--into", type=Path, metavar="DIR", help="Write a file for each game, instead of to standard output.")
@takes_record
def export(ask: Ask, numbers: tuple[int, ...], format: str | None, into: Path | None, **filters: Any) -> None:
    """Export the games with these numbers, or all that match, the latest first."""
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
            _write(ask(ExportGame, game=number, format=format), into)
        except Unavailable as error:
            raise ClientError(f"the export stopped at game {number}: {error}") from None
        except ClientError as error:
            click.echo(fully_escaped(f"Game {number} is left out: {error}"), err=True)
            left_out += 1
    if left_out:
        raise SystemExit(1)


def _matching(ask: Ask, filters: dict[str, Any]) -> Iterator[Any]:
    return items(partial(ask, ListStoredGames, limit=_PAGE, **filters), "games", "cursor")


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


def _ended(game: Any) -> str:
    return f"{datetime.fromisoformat(game['ended_at']).astimezone():%Y-%m-%d %H:%M}"


def _result(game: Any) -> str:
    """The one that counts."""
    if (ruling := game["ruling"]) and not ruling["counts"]:
        return "does not count"
    winners = (ruling or game)["winners"]
    return f"{', '.join(game['players'][seat] for seat in winners)} won" if winners else "a draw"


def _heading(game: Any) -> Iterator[str]:
    occasion = f", tournament {game['tournament']}" if game["tournament"] else ""
    yield f"Game {game['game']}: {game['kind']}{occasion}, ended {_ended(game)}"
    yield "Rated: yes" if game["rated"] else f"Rated: no, because {game['why_unrated']}"
    yield "Players: " + ", ".join(f"{name} ({seat})" for name, seat in zip(game["players"], game["seats"], strict=True))
    yield f"Options: {json.dumps(game['options'])}"
    yield f"Seed: {game['seed']}"


def _describe_step(game: Any, step: Any) -> Iterator[str]:
    """A tick of a real-time game holds any number of acts, which are timed from the game's start."""
    if "deeds" not in step:
        yield from _describe_act(game, step)
    for act in step.get("deeds", ()):
        yield from _describe_act(game, {**act, "step": step["step"], "elapsed_ms": step["step"] * game["tick_ms"]})


def _describe_act(game: Any, step: Any) -> Iterator[str]:
    if step["type"] == "leave":
        act = f"is out: {step['reason']}"
    else:
        act = json.dumps(step["action"]) if step["type"] == "move" else _ACTS.get(step["type"], step["type"])
    if step["type"] != "move" and "action" in step:
        act += f", after the refused move {json.dumps(step['action'])}"
    yield f"{step['step']:5}. {step['elapsed_ms'] / 1000:8.3f} s  {game['players'][step['seat']]}  {act}"


def _position(kind: str, view: Any) -> str:
    return RENDERERS[kind](view["board"], "") if kind in RENDERERS else f"       {json.dumps(view)}"


def _verdict(game: Any) -> Iterator[str]:
    if game["trouble"]:
        yield f"Positions are missing, because {game['trouble']}"
    yield f"Result: {_result(game)} ({(game['ruling'] or game)['message']})"
    if game["ruling"]:
        yield f"Overruled. As played: {game['message']}"
    if (forfeit := game["forfeit"]) and (forfeit["detail"] or forfeit["refused"]):
        name, after = game["players"][forfeit["seat"]], f"{forfeit['elapsed_ms'] / 1000:.3f} s"
        cause = forfeit["detail"] or game["reason"]
        if forfeit["refused"] and game["reason"] not in _REFUSALS:
            yield f"The last move of {name} was refused: {json.dumps(forfeit['sent'])}"
            yield f"Why the game ended: {cause}"
            return
        if forfeit["refused"] or forfeit["sent"] is not None:
            yield f"{name} sent: {json.dumps(forfeit['sent'])}"
        elif game["reason"] == "timeout":
            yield f"{name} had sent no valid move after {after}"
        yield f"Why that ended the game: {cause}"
