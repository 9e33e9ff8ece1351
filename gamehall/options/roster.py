"""The flags of the commands that read a roster, and what they say as they register its names."""

from pathlib import Path
from typing import Final

import click

from gamehall_clients.organiser import profiles, tokens
from gamehall_clients.organiser.roster import read_roster
from gamehall_clients.sdk.api import Api
from gamehall_proto.escapes import fully_escaped
from gamehall_proto.roster.people import Person
from gamehall_proto.roster.returning import matches

AFTER_REMOVAL: Final = "Nobody else can have a removed name. `gamehall players reissue` lets the same person back in."

tokens_option: Final = click.option(
    "--tokens", "file", type=Path, default="tokens.csv", metavar="FILE", help="Where the tokens are kept."
)
name_column_option: Final = click.option(
    "--name-column",
    default="",
    show_default=False,
    metavar="HEADING",
    help="The roster's column of names.  [default: its logins]",
)
public_names_option: Final = click.option(
    "--public-names", is_flag=True, help="Let anyone see the entrants' full names in this tournament."
)


def people_in(roster: Path, name_column: str) -> list[Person]:
    """What was decided in reading it goes to standard error."""
    people, notes = read_roster(roster, name_column)
    for note in notes:
        click.echo(note, err=True)
    return people


def register(api: Api, people: list[Person], file: Path, *, public: bool = False, err: bool = False) -> None:
    """All but the first line goes to standard error, and with `err` that too."""
    namesakes = profiles.namesakes(api, people)
    alike = [match for match in matches(people, tokens.read_profiles(file)) if match.shared != ["full name"]]
    elsewhere, removed = tokens.register(api, people, file, public=public)
    issued = len(people) - len(elsewhere) - len(removed)
    click.echo(f"{issued} of {len(people)} names have their tokens in {file}", err=err)
    click.echo(f"The first is {_described(people[0])}, and the last is {_described(people[-1])}.", err=True)
    advice = "If they are one person, remove one of the two."
    for match in alike:
        click.echo(fully_escaped(f"{match} in {file}. {advice}"), err=True)
    for person, other in namesakes:
        click.echo(f"{_described(person)} is a new account, but {other} has that full name too. {advice}", err=True)
    if elsewhere:
        click.echo(f"Already registered, with a token that is not there: {', '.join(elsewhere)}", err=True)
    if removed:
        click.echo(f"Removed earlier, and left out: {', '.join(removed)}. {AFTER_REMOVAL}", err=True)


def _described(person: Person) -> str:
    whose = person.full_name or person.cell("email")
    return fully_escaped(f"{person.name} ({whose})" if whose else person.name)
