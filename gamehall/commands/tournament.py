"""`gamehall tournament`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import click

from gamehall.commands import tournament_export, tournament_publish, tournament_run
from gamehall.console import output_console
from gamehall.options.api import takes_api, takes_viewer_api
from gamehall.options.arena import site_of
from gamehall.options.flags import flags_given
from gamehall.options.hall import suggested
from gamehall.options.roster import name_column_option, people_in, public_names_option
from gamehall.options.tournament import takes_spec
from gamehall_clients import ClientError
from gamehall_clients.organiser import profiles, tables
from gamehall_clients.organiser.announcement import announcement, final_announcement
from gamehall_clients.organiser.following import show_each
from gamehall_clients.organiser.overview import overview
from gamehall_clients.organiser.retries import POLL_S, RETRY_FOLLOW_S, post_once, retried
from gamehall_clients.sdk.api import Api
from gamehall_proto.roster.people import Person
from gamehall_proto.seats import MAX_SEATS
from gamehall_proto.tournament import MAX_ENTRANTS, Estimate, Intervention, Report

_NOT_FOR_FINALS: Final = (
    *("names", "file", "name_column", "public_names"),
    *("size", "allow_guests", "absent_wait_s", "busy_wait_s"),
)
_SCORES: Final = {"1-0": (1, 0), "0-1": (0, 1), "draw": (0.5, 0.5), "0-0": (0, 0)}

_number = click.argument("number", type=click.IntRange(1), metavar="ID")
_note = click.option("--note", default="", help="Why. It goes on record, where anyone can read it.")
_round = click.option("--round", type=click.IntRange(1), metavar="N", help="If they were paired more than once.")
_leg = click.option("--leg", type=click.IntRange(1), metavar="N", help="Which of the pairing's games, from 1.")


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Run leagues, cups and Swiss tournaments."""


command.add_command(tournament_export.command)
command.add_command(tournament_publish.command)
command.add_command(tournament_run.command)


@command.command()
@click.argument("names", nargs=-1)
@click.option("--roster", "file", type=Path, metavar="FILE", help="The entrants, as for `gamehall players import`.")
@name_column_option
@public_names_option
@click.option("--size", type=int, metavar="N", help="Enter the next N to arrive, and start when they have.")
@click.option("--allow-guests", is_flag=True, help="Take unregistered entrants, though other machines can connect.")
@click.option("--from-arena", "arena", type=click.IntRange(1), metavar="ID", help="Play that arena's final.")
@click.option(
    "--top", type=click.IntRange(2, MAX_ENTRANTS), metavar="N", help="In a final.  [default: all with a rank]"
)
@click.option("--early", is_flag=True, help="Start a final although the arena's ladder may still change.")
@takes_spec(needs_game=False)
@takes_api(admin=True)
def create(
    api: Api,
    names: tuple[str, ...],
    file: Path | None,
    name_column: str,
    public_names: bool,
    spec: dict[str, Any],
    arena: int | None,
    **final: Any,
) -> None:
    """Create a tournament for NAMES, a --roster or a --size, and print its ID.

    With --from-arena it is a final among that arena's best versions, which the runners start to play at once.
    """
    if arena:
        _create_final(api, arena, spec, final)
        return
    if given := flags_given(*final):
        raise click.UsageError(f"{given[0]} needs --from-arena")
    if not spec["game"]:
        raise click.UsageError("give --game, or --from-arena")
    if name_column and not file:
        raise click.UsageError("--name-column needs a --roster")
    people = [*(people_in(file, name_column) if file else ()), *map(Person, names)]
    if public_names and not people:
        raise click.UsageError("--public-names needs NAMES or a --roster; give it to `players import` instead")
    spec["roster"] = [person.name for person in people]
    created = post_once(api, "/api/tournaments", {"spec": spec})
    click.echo(number := created["id"])
    described = [person for person in people if public_names or person.full_name or person.columns]
    try:
        retried(lambda: profiles.send(api, described, public=public_names, competition=f"/api/tournaments/{number}"))
    except ClientError as error:
        raise ClientError(f"tournament {number} lacks the roster's columns; cancel it and try again: {error}") from None
    settled = retried(lambda: _report(api, number)).head.spec
    click.echo(announcement(settled, Estimate.model_validate(created["estimate"])), err=True)
    if spec["roster"]:
        click.echo("Start it with: " + suggested(f"tournament start {number}"), err=True)


def _create_final(api: Api, arena: int, spec: dict[str, Any], final: dict[str, Any]) -> None:
    if given := flags_given(*_NOT_FOR_FINALS):
        raise click.UsageError(f"{given[0]} cannot go with --from-arena: a final's entrants come from the ladder")
    site = site_of(api)
    chosen = {key: value for key, value in spec.items() if key not in _NOT_FOR_FINALS and value is not None}
    click.echo(number := post_once(api, f"/api/arenas/{arena}/final", {"spec": chosen, **final})["id"])
    click.echo(final_announcement(retried(lambda: _report(api, number)).head), err=True)
    click.echo(f"Its page: {site}/tournaments/{number}", err=True)
    click.echo(f"Its stage, for a projector: {site}/tournaments/{number}/stage", err=True)
    click.echo("Follow it with: " + suggested(f"tournament show {number} --follow"), err=True)


@command.command("list")
@takes_api()
def list_(api: Api) -> None:
    """List the tournaments, newest first."""
    summaries = api.get_all("/api/tournaments", "tournaments")
    output_console().print(tables.listing(summaries) if summaries else "There are no tournaments.")


@command.command()
@_number
@click.option("--follow", is_flag=True, help="Keep it up to date until it is over.")
@takes_viewer_api
def show(api: Api, number: int, follow: bool) -> None:
    """Show the progress, the standings, and the results by opponent, by round or as a bracket."""
    console, full_names = output_console(), profiles.full_names(api, f"/api/tournaments/{number}")
    show_each(console, (overview(report, console.width, full_names) for report in _reports(api, number, follow)))


def _reports(api: Api, number: int, follow: bool) -> Iterator[Report]:
    yield (report := _report(api, number))
    while follow and not report.head.is_over:
        time.sleep(POLL_S)
        yield (report := retried(lambda: _report(api, number), RETRY_FOLLOW_S))


@command.command()
@_number
@takes_api(admin=True)
def start(api: Api, number: int) -> None:
    """Start an open tournament, with the entrants that it has."""
    started = api.post(f"/api/tournaments/{number}/start")
    rounds = "1 round" if started["rounds"] == 1 else f"{started['rounds']} rounds"
    click.echo(f"Tournament {number} has started: {started['entrants']} entrants, {rounds}")


@command.command()
@_number
@_note
@takes_api(admin=True)
def cancel(api: Api, number: int, note: str) -> None:
    """End a tournament for good. Games under way are played out, and do not count in it. A match's are called off."""
    _intervene(api, number, "cancel", note=note)


@command.command("check-in")
@_number
@takes_api(admin=True)
def check_in(api: Api, number: int) -> None:
    """Say which entrants are here now, which were seen earlier, and which never.

    Withdraw those who are not coming before you start, or their opponents get walkovers.
    """
    groups = api.get(f"/api/tournaments/{number}/check-in")
    output_console().print(tables.check_in(groups, profiles.full_names(api, f"/api/tournaments/{number}")))


@command.command()
@_number
@_note
@takes_api(admin=True)
def pause(api: Api, number: int, note: str) -> None:
    """Start no more games. Those under way finish, and nobody forfeits for being away. A match's are called off."""
    _intervene(api, number, "pause", note=note)


@command.command()
@_number
@_note
@takes_api(admin=True)
def resume(api: Api, number: int, note: str) -> None:
    """Go on after a pause."""
    _intervene(api, number, "resume", note=note)


@command.command()
@_number
@click.argument("name")
@_note
@takes_api(admin=True)
def withdraw(api: Api, number: int, name: str, note: str) -> None:
    """Take an entrant out. Its results stand, and it plays no further game."""
    _intervene(api, number, "withdraw", name=name, note=note)


@command.command()
@_number
@click.argument("name")
@_note
@takes_api(admin=True)
def admit(api: Api, number: int, name: str, note: str) -> None:
    """Enter a latecomer, or take back an entrant who was withdrawn or has cheated."""
    _intervene(api, number, "admit", name=name, note=note)


@command.command()
@_number
@click.argument("names", nargs=-1, metavar="NAME NAME...")
@_round
@_leg
@_note
@takes_api(admin=True)
def replay(api: Api, number: int, names: tuple[str, ...], **arguments: Any) -> None:
    """Have a pairing played again, or one --leg of it. The earlier games no longer count.

    Name a table by any two or more who sat at it.
    """
    _intervene(api, number, "replay", names=_of_a_pairing(names), **arguments)


@command.command()
@_number
@click.argument("words", nargs=-1, metavar="NAME NAME... [SCORE]")
@click.option("--places", metavar="N,N,...", help="Instead of a SCORE: a place for each NAME, or 0 for a forfeit.")
@_round
@_leg
@_note
@takes_api(admin=True)
def result(api: Api, number: int, words: tuple[str, ...], places: str | None, **arguments: Any) -> None:
    """Set a game's result by hand.

    For two, SCORE is 1-0 (a win for the first NAME), 0-1, draw or 0-0. For a table, name all who sat at it and give
    their places, such as --places 1,2,2,4.
    """
    if places is not None:
        _intervene(api, number, "result", names=_of_a_pairing(words), places=_places(places, len(words)), **arguments)
    elif len(words) == 3 and (points := _SCORES.get(words[2].lower())):
        _intervene(api, number, "result", names=words[:2], points=points, **arguments)
    else:
        raise click.UsageError(f"give two names and one of {', '.join(_SCORES)}, or all of a table and --places")


def _of_a_pairing(names: tuple[str, ...]) -> tuple[str, ...]:
    if not 2 <= len(names) <= MAX_SEATS:
        raise click.UsageError(f"give from 2 to {MAX_SEATS} names, not {len(names)}")
    return names


def _places(text: str, names: int) -> list[int]:
    """They must be a ranking, since 10,5,3,0 is more likely a row of scores and would be read upside down."""
    words = [word.strip() for word in text.split(",")]
    if len(words) != names or not set(words) <= set(map(str, range(names + 1))):
        raise click.UsageError(f"--places needs a number from 0 to {names} for each of the {names} names")
    places = list(map(int, words))
    if any(places) and 1 not in places:
        raise click.UsageError("--places needs a 1 for the best, unless all have forfeited")
    return places


def _intervene(api: Api, number: int, action: str, **arguments: Any) -> None:
    answer = post_once(api, f"/api/tournaments/{number}/{action}", arguments)
    output_console().print(tables.intervention(Intervention.model_validate(answer["intervention"])))
    if answer.get("match") and answer["status"] in ("paused", "running"):
        click.echo("To go on with the match, give its `gamehall match` command again.", err=True)
    elif answer["status"] == "paused":
        click.echo("It is paused. Go on with: " + suggested(f"tournament resume {number}"), err=True)


def _report(api: Api, number: int) -> Report:
    return Report.model_validate(api.get(f"/api/tournaments/{number}"))
