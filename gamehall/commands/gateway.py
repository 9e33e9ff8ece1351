import os

import click

from gamehall.child import role_command
from gamehall.options import bequest, takes_settings
from gamehall_bus.settings import Settings
from gamehall_gateway import pool


@click.command()
@takes_settings("host", "base_port", "gateways", "data_dir")
def command(settings: Settings) -> None:
    """Run one gateway, which joins the hall at bus.matchmaker."""
    os.environ.update(bequest(settings))
    pool.run(settings, role_command("gateway-worker"), role_command("web-worker"))
