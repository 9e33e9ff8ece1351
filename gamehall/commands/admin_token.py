"""`gamehall admin-token`."""

from dataclasses import replace
from pathlib import Path

import click

from gamehall.local.reservations import lock_data_dir
from gamehall.options.api import data_dir_option, read_admin_token, takes_api, token_folder
from gamehall.options.flags import is_given
from gamehall_bus.errors import StartupError
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api, Unavailable, Unreachable
from gamehall_matchmaker.queries.admin_token import FILE_NAME, new_admin_token, write_admin_token


@click.group(context_settings={"show_default": True})
def command() -> None:
    """Show or replace the token that the organiser's commands need."""


@command.command()
@data_dir_option
def show(data_dir: Path) -> None:
    """Print the token of the hall whose data folder this is."""
    click.echo(read_admin_token(data_dir / FILE_NAME, advice="; give --data-dir"))


@command.command()
@takes_api(admin=True)
def rotate(api: Api) -> None:
    """Print a new token, and make it the only one that works. The hall may be running or stopped."""
    # It is printed first, so that it is not lost whatever happens next.
    click.echo(token := new_admin_token())
    context = click.get_current_context()
    is_elsewhere = is_given("url") or is_given("host")
    folder = token_folder(context.params["admin_token_file"], context.params["data_dir"])
    if folder and not is_elsewhere and _replace_if_stopped(folder, token):
        click.echo(f"The hall in {folder} is stopped, and will start with this token.", err=True)
    else:
        _replace_in_hall(api, token)
        click.echo("The hall has stored this token, and the old one no longer works.", err=True)


def _replace_if_stopped(data_dir: Path, token: str) -> bool:
    try:
        with lock_data_dir(data_dir):
            write_admin_token(data_dir, token)
    except StartupError:
        return False
    except OSError as error:
        raise ClientError(f"the token is unchanged: cannot write to {data_dir}: {error.strerror}") from None
    return True


def _replace_in_hall(api: Api, token: str) -> None:
    """Even a refusal may follow a success, since a gateway repeats a query to a restarted matchmaker."""
    failures: list[ClientError] = []
    for credential in (api.token, token):
        try:
            replace(api, token=credential).post("/api/admin-token", {"token": token})
        except ClientError as error:
            failures.append(error)
        else:
            return
    if isinstance(failures[0], Unreachable) or not any(isinstance(each, Unavailable) for each in failures):
        raise ClientError(f"the token is unchanged: {failures[0]}")
    raise ClientError(f"{failures[0]}; the hall has either the old token or the one above, so keep both")
