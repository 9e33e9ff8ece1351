import click

from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_referee import process


@click.command()
@takes_settings("data_dir")
def command(settings: Settings) -> None:
    """Run one referee, which joins the hall at bus.matchmaker."""
    process.run(settings)
