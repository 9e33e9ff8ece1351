"""The `--set` option of the commands that speak Corral as clients."""

import os

import click

from gamehall_clients.corral.dialect import read_dialect
from gamehall_proto.corral import Dialect


def _read(context: click.Context, parameter: click.Parameter, assignments: tuple[str, ...]) -> Dialect:
    try:
        return read_dialect(assignments, os.environ)
    except ValueError as error:
        raise click.ClickException(str(error)) from None


dialect_option = click.option(
    "--set",
    "dialect",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_read,
    help=f"A Corral tag or width, to match the server's: {', '.join(Dialect.model_fields)}.",
)
