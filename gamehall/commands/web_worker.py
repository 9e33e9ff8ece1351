import click

from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_clients.programs.starters.download import starter_zip
from gamehall_clients.programs.starters.languages import LANGUAGES
from gamehall_gateway.web import worker
from gamehall_gateway.web.starters import StarterMaker


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@takes_settings()
def command(settings: Settings, arguments: tuple[str, ...]) -> None:
    """Serve the web port of the gateway that started this process."""
    worker.run(settings, list(arguments), StarterMaker({each.name: each.title for each in LANGUAGES}, starter_zip))
