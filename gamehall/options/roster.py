"""The flags of the commands that read a roster."""

from pathlib import Path
from typing import Final

import click

from gamehall_clients.organiser.roster import read_roster
from gamehall_proto.roster.people import Person

name_column_option: Final = click.option(
    "--name-column",
    default="",
    show_default=False,
    metavar="HEADING",
    help="The roster's column of names.  [default: its logins]",
)


def people_in(roster: Path, name_column: str) -> list[Person]:
    """What was decided in reading it goes to standard error."""
    people, notes = read_roster(roster, name_column)
    for note in notes:
        click.echo(note, err=True)
    return people
