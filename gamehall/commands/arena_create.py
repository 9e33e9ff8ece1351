"""`gamehall arena create` and `gamehall arena admit`.

The hall is first asked whether it would agree, so that bad input registers no name and leaves no arena behind.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any, Final, NamedTuple

import click
from pydantic import ValidationError

from gamehall.options.api import takes_api
from gamehall.options.arena import arena_argument, deadline_option, invitation_link, page_of, rules_option, site_of
from gamehall.options.hall import suggested
from gamehall.options.limits import LIMIT_FLAGS
from gamehall.options.roster import name_column_option, people_in, register, tokens_option
from gamehall.options.tournament import takes_game
from gamehall_clients import ClientError
from gamehall_clients.organiser import profiles
from gamehall_clients.organiser.marks import Mark, read_marks
from gamehall_clients.organiser.retries import post_again_if_lost, post_once, retried
from gamehall_clients.organiser.times import show_deadline
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.site import is_this_machine
from gamehall_clients.submitting import words
from gamehall_clients.submitting.following import Following
from gamehall_clients.submitting.sending import send
from gamehall_proto.arena.spec import MAX_ENTRANTS, ArenaSpec, ProgramLimits
from gamehall_proto.arena.views import ArenaReport
from gamehall_proto.escapes import escaped
from gamehall_proto.names import check_name, key_of
from gamehall_proto.roster.people import Person
from gamehall_proto.roster.returning import with_names_kept
from gamehall_proto.validation import explain

RUNNER_PATIENCE_S: Final = 15
_RUNNER_POLL_S: Final = 0.2
_LIMITS: Final = {
    **LIMIT_FLAGS,
    "start_up_s": ("--start-up", "SECONDS", "How long a program may take to start."),
}
"""By the field of `ProgramLimits`: the flag, its unit and its help."""

_Command = Callable[..., None]


class _Entries(NamedTuple):
    people: list[Person]
    marks: tuple[str, ...]
    tokens: Path
    public_names: bool


def _takes_entries(command: _Command) -> _Command:
    """Give a command the flags that say who takes part, and pass it `entries`."""

    @click.argument("names", nargs=-1)
    @click.option("--roster", type=Path, metavar="FILE", help="The entrants, as for `gamehall players import`.")
    @name_column_option
    @click.option("--public-names", is_flag=True, help="Let anyone see these entrants' full names in this arena.")
    @tokens_option
    @click.option(
        "--mark",
        "marks",
        multiple=True,
        metavar="MARK",
        help="A fixed mark: a house player, or a reference program as FOLDER or NAME=FOLDER. May be repeated.",
    )
    @wraps(command)
    def with_entries(names: tuple[str, ...], roster: Path | None, name_column: str, **arguments: Any) -> None:
        if name_column and not roster:
            raise click.UsageError("--name-column needs a --roster")
        if file := next((name for name in names if name.lower().endswith((".csv", ".tsv", ".txt", ".xlsx"))), None):
            raise click.UsageError(f"{file} would be an entrant's name; write --roster {file}")
        people = [*(people_in(roster, name_column) if roster else ()), *map(Person, map(check_name, names))]
        people = list({key_of(person.name): person for person in reversed(people)}.values())[::-1]
        if len(people) > MAX_ENTRANTS:
            raise ClientError(f"an arena has at most {MAX_ENTRANTS:,} entrants, not {len(people):,}")
        others = (arguments.pop(key) for key in ("marks", "file", "public_names"))
        command(entries=_Entries(people, *others), **arguments)

    return with_entries


def _limit_options(command: _Command) -> _Command:
    for field, (flag, unit, text) in reversed(_LIMITS.items()):
        its = ProgramLimits.model_fields[field]
        click.option(flag, field, type=its.annotation, default=its.default, metavar=unit, help=text)(command)
    return command


def _games_option(flag: str, field: str, text: str) -> Callable[[_Command], _Command]:
    return click.option(flag, field, type=int, default=ArenaSpec.model_fields[field].default, metavar="N", help=text)


@click.command(context_settings={"show_default": True})
@takes_game()
@click.option("--title", default="", help="What to call it.")
@rules_option
@deadline_option
@_takes_entries
@click.option("--invitation", "by_invitation", is_flag=True, help="Let whoever has a link enter.")
@_games_option("--games", "games", "The rated games that each version plays, and again after the deadline.")
@_games_option("--games-per-mark", "games_per_mark", "Those against each fixed mark, after the deadline.")
@_limit_options
@takes_api(admin=True)
def create(api: Api, entries: _Entries, rules: str | None, **fields: Any) -> None:
    """Create an arena for NAMES, a --roster or whoever has its --invitation, and print its ID.

    Names that are not registered yet get their tokens now.
    """
    if not (entries.people or fields["by_invitation"]):
        raise click.UsageError("say who may enter: give a --roster, NAMES or --invitation")
    limits = {field: fields.pop(field) for field in _LIMITS}
    try:
        spec = ArenaSpec.model_validate({**fields, "limits": limits, "rules": rules or ""})
    except ValidationError as error:
        raise click.UsageError(explain(error, lambda keys: _flag_of(keys[-1]) if keys else "")) from None
    site = site_of(api)
    asked, hall = {"spec": spec.model_dump(mode="json")}, api.get("/api/hall")
    post_again_if_lost(api, "/api/arenas", {**asked, "check_only": True})  # The marks are read as programs of its game.
    people, marks = _check_and_register(api, "/api/arenas", asked, entries, spec.game, hall)
    created = post_once(api, "/api/arenas", asked | _as_arguments(people, marks))
    click.echo(number := created["id"])
    _say(f"Arena {number} is open: {page_of(api, number)}")
    if created["invitation"]:
        _say(f"Whoever has this link can enter: {invitation_link(api, number, created['invitation'])}")
    _say(
        f"Deadline: {show_deadline(spec.deadline, datetime.now(UTC)) if spec.deadline else 'none, until you close it'}"
    )
    _warn_if_out_of_reach(site.host, hall)
    _finish(api, number, people, marks, entries, needs_runner=True)
    handing_out = [f"each entrant its token from {entries.tokens}"] * bool(people) + [
        "out the link"
    ] * spec.by_invitation
    _say(f"Next, give {', and give '.join(handing_out)}. They hand in their programs on the arena's page.")
    _say("Watch the ladder there, or with: " + suggested(f"arena show {number} --follow"))


@click.command(context_settings={"show_default": True})
@arena_argument
@_takes_entries
@takes_api(admin=True)
def admit(api: Api, number: int, entries: _Entries) -> None:
    """Add NAMES, a --roster or a --mark to an arena, or take back some who were withdrawn.

    Those who are in it already stay as they are. A reference program that is given again gets a new version.
    """
    if not (entries.people or entries.marks):
        raise click.UsageError("give NAMES, a --roster or a --mark")
    before = ArenaReport.model_validate(api.get(f"/api/arenas/{number}"))
    path = f"/api/arenas/{number}/admit"
    entries = entries._replace(people=_with_names_kept(api, number, entries.people))
    people, marks = _check_and_register(api, path, {}, entries, before.game, api.get("/api/hall"))
    post_again_if_lost(api, path, _as_arguments(people, marks))
    known = {key_of(row.name) for row in before.ladder}
    names = [person.name for person in people] + [mark.name for mark in marks]
    admitted = [name for name in names if key_of(name) not in known]
    click.echo(escaped(f"Admitted to arena {number}: {', '.join(admitted) or 'nobody who was not in it'}"))
    if people and before.is_closed:
        _say("It is closed, so only those with an extension can submit.")
    _finish(api, number, people, marks, entries, needs_runner=any(mark.program for mark in marks))


def _with_names_kept(api: Api, arena: int, people: list[Person]) -> list[Person]:
    if not any(person.full_name or person.columns for person in people):
        return people
    try:
        people, notes = with_names_kept(people, profiles.fetch(api, f"/api/arenas/{arena}"))
    except ValueError as error:
        raise ClientError(f"nobody is admitted: {error}") from None
    for note in notes:
        _say(note)
    return people


def _check_and_register(
    api: Api, path: str, asked: dict[str, Any], entries: _Entries, game: str, hall: Any
) -> tuple[list[Person], list[Mark]]:
    """Those who can be entered."""
    marks = read_marks(entries.marks, game, hall["games"].get(game, {}).get("house", []))
    removed = {key_of(each["name"]) for each in profiles.accounts(api) if each["removed"]} if entries.people else set()
    people = [person for person in entries.people if key_of(person.name) not in removed]
    post_again_if_lost(api, path, {**asked, **_as_arguments(people, marks), "check_only": True})
    if entries.people:
        register(api, entries.people, entries.tokens, err=True)
    return people, marks


def _as_arguments(people: list[Person], marks: list[Mark]) -> dict[str, Any]:
    return {
        "roster": [person.name for person in people],
        "house_marks": [mark.name for mark in marks if not mark.program],
        "reference_marks": [mark.name for mark in marks if mark.program],
    }


def _finish(
    api: Api, arena: int, people: list[Person], marks: list[Mark], entries: _Entries, *, needs_runner: bool
) -> None:
    """Every program is sent before any is waited for, so that Ctrl-C loses nothing."""
    described = [person for person in people if entries.public_names or person.full_name or person.columns]
    with _mended_by(f"arena admit {arena} --roster FILE", f"Arena {arena} lacks the roster's columns."):
        retried(lambda: profiles.send(api, described, public=entries.public_names, competition=f"/api/arenas/{arena}"))
    with _mended_by(f"arena admit {arena} --mark NAME=FOLDER", f"The rest of arena {arena} is ready."):
        versions = {
            mark.name: send(api, arena, mark.name, mark.program, _say).version for mark in marks if mark.program
        }
        if needs_runner and not _runner_comes(api):
            _say("Warning: no runner has come, so nothing is built or played yet. The hall's log says why its own")
            _say("did not start. Under Compose, put HALL_RUNNERS=1 in .env and run `docker compose up -d --build`.")
            _say("For one on another machine, see `gamehall runners add --help`.")
        elif failures := [why for name, version in versions.items() if (why := _follow(api, arena, name, version))]:
            raise ClientError(" ".join(failures))


@contextmanager
def _mended_by(command: str, state: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        error.add_note(f"{state} Mend that with: {suggested(command)}")
        raise


def _follow(api: Api, arena: int, name: str, number: int) -> str:
    """Why the reference program failed, if it did."""
    following = Following(api, arena, name, number, lambda line: _say(f"{name}: {line}"))
    following.wait_for_verdict()
    if following.version.status != "failed":
        _say(f"{name}: Version {number} is accepted.")
        return ""
    for line in words.log_lines(following.own_words()):
        _say(line)
    return f"{name}: {words.failure(following.version, following.report)}"


def _runner_comes(api: Api) -> bool:
    give_up_at = time.monotonic() + RUNNER_PATIENCE_S
    while not any(token["runners"] for token in retried(lambda: api.get("/api/runners"))["tokens"]):
        if time.monotonic() >= give_up_at:
            return False
        time.sleep(_RUNNER_POLL_S)
    return True


def _warn_if_out_of_reach(host: str, hall: Any) -> None:
    if not is_this_machine(host):
        return
    if hall["site_is_public"]:
        _say(f"On other machines, write this machine's name or address in place of {host}.")
    else:
        _say("Warning: other machines cannot reach this hall. To let them, stop it and start it again with")
        _say("`gamehall serve --host 0.0.0.0`, or under Compose with HALL_ADDRESS=0.0.0.0. The arena is kept.")


def _flag_of(field: str) -> str:
    return _LIMITS[field][0] if field in _LIMITS else f"--{field.replace('_', '-')}"


def _say(line: str) -> None:
    click.echo(escaped(line), err=True)
