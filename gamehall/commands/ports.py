"""`gamehall ports`, for Compose."""

import click

from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_gateway.process import shared_ports


@click.command(hidden=True)
@takes_settings()
def command(settings: Settings) -> None:
    """Hold the client ports, and share them with every gateway that has the same gateway.shared_ports."""
    shared_ports.hold(settings)
