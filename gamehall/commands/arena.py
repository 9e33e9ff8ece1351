"""`gamehall arena`."""

import secrets
import time
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import click
from rich.console import RenderableType

from gamehall.commands import arena_create, arena_export
from gamehall.console import output_console
from gamehall.options.api import takes_api, takes_viewer_api
from gamehall.options.arena import arena_argument, deadline_option, future_time, invitation_link, page_of, rules_option
from gamehall.options.hall import suggested
from gamehall_clients.organiser import arena_views, profiles
from gamehall_clients.organiser.following import show_each
from gamehall_clients.organiser.retries import POLL_S, RETRY_FOLLOW_S, post_again_if_lost, retried
from gamehall_clients.organiser.times import show_deadline
from gamehall_clients.sdk.api import Api
from gamehall_proto.arena.views import (
    ArenaReport,
    ArenaSummary,
    EntrantReport,
    Extension,
    Extensions,
    Grades,
    OwnReport,
)
from gamehall_proto.escapes import escaped

_View = ArenaReport | EntrantReport | OwnReport


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Let entrants hand in programs, and rank them on a ladder."""


command.add_command(arena_create.create)
command.add_command(arena_create.admit)
command.add_command(arena_export.command)


@command.command("list")
@takes_api()
def list_(api: Api) -> None:
    """List the arenas, newest first."""
    arenas = [ArenaSummary.model_validate(each) for each in api.get_all("/api/arenas", "arenas")]
    output_console().print(arena_views.listing(arenas) if arenas else "There are no arenas.")


@command.command()
@arena_argument
@click.option("--name", default="", metavar="NAME", help="Show one entrant instead, by name or full name.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON. With --follow, a line for each change.")
@click.option("--follow", is_flag=True, help="Keep it up to date until the arena is closed and settled.")
@takes_viewer_api
def show(api: Api, number: int, name: str, as_json: bool, follow: bool) -> None:
    """Show the ladder, or one entrant."""
    name = name and profiles.entrant_called(api, number, name)
    states = _states(api, number, name, follow)
    if as_json:
        printed = None
        for view, _ in states:
            if printed != (printed := view.model_dump(exclude={"now"})):
                click.echo(view.model_dump_json(indent=None if follow else 2, ensure_ascii=True))
        return
    full_names, page = profiles.full_names(api, f"/api/arenas/{number}"), page_of(api, number)
    show_each(output_console(), (_drawn(view, extensions, full_names, page) for view, extensions in states))


@command.command()
@arena_argument
@takes_api(admin=True)
def pause(api: Api, number: int) -> None:
    """Start no more builds or games. Submissions are still taken, and the deadline stays."""
    _change(api, number, "pause", paused=True)
    click.echo(f"Arena {number} is paused. Go on with: " + suggested(f"arena resume {number}"))


@command.command()
@arena_argument
@takes_api(admin=True)
def resume(api: Api, number: int) -> None:
    """Go on after a pause."""
    _change(api, number, "pause", paused=False)
    click.echo(f"Arena {number} goes on.")


@command.command()
@arena_argument
@takes_api(admin=True)
def close(api: Api, number: int) -> None:
    """Bring the deadline forward to now. The ladder then plays its closing games.

    To open the arena again, `change` its deadline.
    """
    _change(api, number, "close")
    click.echo(f"Arena {number} is closed. Wait for its games with: " + suggested(f"arena show {number} --follow"))
    if extended := Grades.model_validate(retried(lambda: api.get(f"/api/arenas/{number}/grades"))).open_extensions:
        click.echo(escaped(f"An extension is still open for {', '.join(extended)}."), err=True)


@command.command()
@arena_argument
@click.option("--title", help="What to call it.")
@rules_option
@deadline_option
@takes_api(admin=True)
def change(api: Api, number: int, title: str | None, rules: str | None, deadline: datetime | None) -> None:
    """Change the title, the rules or the deadline. A new deadline opens a closed arena again."""
    if (title, rules, deadline) == (None, None, None):
        raise click.UsageError("give --title, --rules or --deadline")
    was_closed = ArenaSummary.model_validate(api.get(f"/api/arenas/{number}")).is_closed
    _change(api, number, "change", title=title, rules=rules, deadline=deadline and deadline.isoformat())
    click.echo(f"Arena {number} is changed.")
    if deadline:
        click.echo(f"Deadline: {show_deadline(deadline, datetime.now(UTC))}")
    if deadline and was_closed:
        click.echo("It is open again. Its closing games will be played afresh, so the grades will change.")


@command.command()
@arena_argument
@click.argument("name")
@takes_api(admin=True)
def withdraw(api: Api, number: int, name: str) -> None:
    """Take an entrant or a fixed mark off the ladder. Its games still count for the others."""
    name = profiles.entrant_called(api, number, name)
    _change(api, number, "withdraw", name=name)
    click.echo(f"{name} is withdrawn from arena {number}. `gamehall arena admit` takes it back.")


@command.command()
@arena_argument
@click.argument("name")
@click.argument("until", callback=future_time, required=False)
@click.option("--undo", is_flag=True, help="Take the extension away, or end it if it has been used.")
@takes_api(admin=True)
def extension(api: Api, number: int, name: str, until: datetime | None, undo: bool) -> None:
    """Let NAME submit UNTIL a later time, such as "2031-03-17 9:00". No other entrant is told."""
    if undo == bool(until):
        raise click.UsageError("give either a time or --undo")
    name = profiles.entrant_called(api, number, name)
    _change(api, number, "extension", name=name, until=until and until.isoformat())
    if until:
        click.echo(f"{name} may submit until {show_deadline(until, datetime.now(UTC))}")
        return
    arena, own, _ = retried(lambda: _fetch(api, number, name))
    if isinstance(own, OwnReport) and own.deadline != arena.deadline:
        click.echo(f"The extension has ended. {name} has used it, so it stays on the grade sheet.")
        click.echo("What was handed in meanwhile counts, unless you disqualify it.")
    else:
        click.echo(f"The extension is taken away. {name} now has the same deadline as everybody else.")


@command.command()
@arena_argument
@click.argument("name")
@click.argument("version", type=click.IntRange(1))
@click.option("--note", default="", help="Why. Only the entrant and you can read it.")
@click.option("--undo", is_flag=True, help="Let the version count again.")
@takes_api(admin=True)
def disqualify(api: Api, number: int, name: str, version: int, note: str, undo: bool) -> None:
    """Have a version's games stop counting. The entrant's version before it stands again."""
    name = profiles.entrant_called(api, number, name)
    _change(api, number, "disqualify", name=name, version=version, disqualified=not undo, note=note)
    row = EntrantReport.model_validate(retried(lambda: api.get(f"/api/arenas/{number}/entrant", name=name))).row
    stands = f"Version {row.version} stands." if row.version else "No version stands."
    click.echo(f"Version {version} of {name} {'counts again' if undo else 'is disqualified'}. {stands}")


@command.command()
@arena_argument
@click.option("--new", is_flag=True, help="Make a new link. The old one stops working.")
@click.option("--end", is_flag=True, help="Let nobody else join. Those who have joined stay.")
@takes_api(admin=True)
def invitation(api: Api, number: int, new: bool, end: bool) -> None:
    """Print the link with which people enter themselves."""
    if new and end:
        raise click.UsageError("give either --new or --end")
    path, wanted = f"/api/arenas/{number}/invitation", secrets.token_urlsafe(16) if new else None
    answer = post_again_if_lost(api, path, {"invitation": wanted}) if new or end else api.get(path)
    if answer["invitation"]:
        click.echo(invitation_link(api, number, answer["invitation"]))
    else:
        advice = suggested(f"arena invitation {number} --new")
        click.echo(f"Arena {number} has no invitation. Make one with: {advice}", err=True)


def _change(api: Api, number: int, action: str, **arguments: Any) -> None:
    post_again_if_lost(api, f"/api/arenas/{number}/{action}", arguments)


def _states(api: Api, number: int, name: str, follow: bool) -> Iterator[tuple[_View, list[Extension]]]:
    arena, view, extensions = _fetch(api, number, name)
    yield view, extensions
    while follow and not (arena.is_closed and arena.is_settled):
        time.sleep(POLL_S)
        arena, view, extensions = retried(lambda: _fetch(api, number, name), RETRY_FOLLOW_S)
        yield view, extensions


def _fetch(api: Api, number: int, name: str) -> tuple[ArenaReport, _View, list[Extension]]:
    """The organiser sees the open extensions and all of an entrant, and anybody else what is public."""
    arena = ArenaReport.model_validate(api.get(path := f"/api/arenas/{number}"))
    if not name:
        return arena, arena, Extensions.model_validate(api.get(f"{path}/extensions")).extensions if api.token else []
    if api.token:
        return arena, OwnReport.model_validate(api.get(f"{path}/own", name=name)), []
    return arena, EntrantReport.model_validate(api.get(f"{path}/entrant", name=name)), []


def _drawn(view: _View, extensions: list[Extension], full_names: Mapping[str, str], page: str) -> RenderableType:
    if isinstance(view, ArenaReport):
        return arena_views.overview(view, extensions, full_names)
    return arena_views.entrant(view, full_names, page)
