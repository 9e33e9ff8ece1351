import click

from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import Settings
from gamehall_gateway.process import worker


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@takes_settings()
def command(settings: Settings, arguments: tuple[str, ...]) -> None:
    """Serve clients on the sockets of the gateway that started this process."""
    serve(settings, list(arguments))


def serve(settings: Settings, arguments: list[str]) -> None:
    if settings.gateway.own_referee:
        from gamehall_referee.process import beside_gateway  # Other workers need not load it.

        worker.run(settings, arguments, beside_gateway)
    else:
        worker.run(settings, arguments)
