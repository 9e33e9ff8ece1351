"""`gamehall arena export`."""

from pathlib import Path

import click
from pydantic_core import to_json

from gamehall.options.api import takes_api
from gamehall.options.arena import arena_argument
from gamehall.options.exports import chosen_form, encode_sheet, export_options, write_new
from gamehall_clients import ClientError
from gamehall_clients.organiser import profiles
from gamehall_clients.organiser.retries import retried
from gamehall_clients.organiser.sources import check_folder_is_free, write_sources
from gamehall_clients.sdk.api import Api, Unreachable
from gamehall_proto.arena.grade_sheet import INDEX_FILE, grade_rows, source_folders, why_not_final
from gamehall_proto.arena.views import Grades
from gamehall_proto.escapes import escaped


@click.command("export")
@arena_argument
@export_options
@click.option("--sources", type=Path, metavar="FOLDER", help="Write everybody's last submission into this new folder.")
@takes_api(admin=True)
def command(api: Api, number: int, form: str | None, output: Path | None, sources: Path | None) -> None:
    """Print the grade sheet, or write the entrants' files.

    With --sources, the grade sheet is written only if you also give --output or --format.
    """
    form = chosen_form(form, output) if form or output or not sources else None
    if output and sources and output.resolve().is_relative_to(sources.resolve()):
        raise click.UsageError("--output cannot be inside the folder of --sources")
    if sources:
        check_folder_is_free(sources)
    grades = Grades.model_validate(retried(lambda: api.get(f"/api/arenas/{number}/grades"), but=Unreachable))
    if form:
        write_new(_encode(api, grades, form), output)
    if why := why_not_final(grades):
        click.echo(escaped(why), err=True)
    for final in (each for each in grades.finals if form and not each.is_finished):
        click.echo(f"The final, tournament {final.tournament}, is not finished, so it has no places yet.", err=True)
    if sources:
        _write_sources(api, grades, sources)


def _encode(api: Api, grades: Grades, form: str) -> bytes:
    found = retried(lambda: profiles.fetch(api, f"/api/arenas/{grades.arena.id}"))
    is_final = not why_not_final(grades)
    if form == "json":
        return to_json({"final": is_final, **dict(grades), "profiles": found}, indent=2) + b"\n"
    return encode_sheet(grade_rows(grades, found), form, "Grades" if is_final else "Grades (not final)")


def _write_sources(api: Api, grades: Grades, folder: Path) -> None:
    if failures := write_sources(api, grades.arena.id, source_folders(grades), folder):
        raise ClientError(f"{folder} has the other submissions, but {'; '.join(failures)}")
    silent = [grade.row.name for grade in grades.grades if not grade.last_version]
    click.echo(
        f"{len(grades.grades) - len(silent)} of {len(grades.grades)} entrants have their files in {folder}", err=True
    )
    click.echo(f"{folder / INDEX_FILE} says whose each folder is.", err=True)
    if silent:
        click.echo(escaped(f"Nothing was submitted by {', '.join(silent)}."), err=True)
