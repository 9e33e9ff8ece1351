import click

from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_gateway.web import worker


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@takes_settings()
def command(settings: Settings, arguments: tuple[str, ...]) -> None:
    """Serve the web port of the gateway that started this process."""
    worker.run(settings, list(arguments))
