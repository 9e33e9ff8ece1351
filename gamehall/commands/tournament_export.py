"""`gamehall tournament export`."""

from pathlib import Path

import click
from pydantic_core import to_json

from gamehall.options.api import takes_viewer_api
from gamehall.options.exports import chosen_form, encode_sheet, export_options, write_new
from gamehall.options.flags import is_given
from gamehall.options.hall import names_a_hall
from gamehall.options.records import database_option, failing_to_read
from gamehall_clients import ClientError
from gamehall_clients.organiser import grade_sheet
from gamehall_clients.organiser.profiles import fetch
from gamehall_clients.sdk.api import Api, Unreachable
from gamehall_proto.roster.profile import Profile
from gamehall_proto.tournament import Report

_Profiles = dict[str, Profile]


@click.command("export", context_settings={"show_default": True})
@click.argument("number", type=click.IntRange(1, 2**53), metavar="ID")
@export_options
@click.option("--interventions", is_flag=True, help="Give those instead of the standings.")
@database_option
@takes_viewer_api
def command(
    api: Api, number: int, form: str | None, output: Path | None, interventions: bool, database: str | None
) -> None:
    """Print the grade sheet, or the whole tournament as JSON.

    With --data-dir and no --hall, --host or --port, it reads that folder, whether or not its hall is running.
    """
    form = chosen_form(form, output)
    if database or (is_given("data_dir") and not names_a_hall()):
        report, profiles = _stored(number, database or "", click.get_current_context().params["data_dir"])
    else:
        report, profiles = _fetched(api, number)
    write_new(_encode(report, profiles, form, interventions), output)
    if report.head.status != "finished":
        click.echo(f"Tournament {number} is {grade_sheet.status_of(report)}, so these are not final results.", err=True)


def _fetched(api: Api, number: int) -> tuple[Report, _Profiles]:
    try:
        found = Report.model_validate(api.get(f"/api/tournaments/{number}")), fetch(api, f"/api/tournaments/{number}")
    except Unreachable as error:
        raise ClientError(
            f"{error}; to read a stopped hall, give its --data-dir and no --hall, --host or --port"
        ) from None
    if not api.token:
        click.echo("Without the admin token, this lacks private full names and the roster's columns.", err=True)
    return found


def _stored(number: int, url: str, data_dir: Path) -> tuple[Report, _Profiles]:
    # SQLAlchemy is slow to import.
    from gamehall_matchmaker.record.profiles import People
    from gamehall_matchmaker.tournaments.store import stored_report

    people = People(url, data_dir)
    with failing_to_read(url, data_dir):
        return Report.model_validate_json(stored_report(people.pages(number))), people.of_entrants(number)


def _encode(report: Report, profiles: _Profiles, form: str, interventions: bool) -> bytes:
    is_finished = report.head.status == "finished"
    if form == "json":
        return to_json({"finished": is_finished, **dict(report), "profiles": profiles}, indent=2) + b"\n"
    rows = grade_sheet.interventions(report) if interventions else grade_sheet.standings(report, profiles)
    title = ("Interventions" if interventions else "Standings") + ("" if is_finished else " (unfinished)")
    return encode_sheet(rows, form, title)
