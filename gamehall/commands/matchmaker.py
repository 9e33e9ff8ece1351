from contextlib import nullcontext

import click

from gamehall.local.reservations import lock_data_dir
from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_bus.process.parent import parent
from gamehall_matchmaker import process


@click.command()
@takes_settings("data_dir")
def command(settings: Settings) -> None:
    """Run the matchmaker alone. A hall has exactly one."""
    locked_by_supervisor = parent() is not None
    with nullcontext() if locked_by_supervisor else lock_data_dir(settings.data_dir):
        process.run(settings)
