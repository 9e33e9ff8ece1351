import click

from gamehall.commands.serve import serve
from gamehall.local.special_settings import special_settings
from gamehall.options.settings import hosting_only, takes_settings
from gamehall_bus.config.settings import Settings


@click.command()
@click.option("-p", "--port", type=click.IntRange(1, 65535), required=True, help="The port for Corral.")
@click.option("--host", help="The interface on which clients connect.  [default: the host setting if given, else all]")
@takes_settings("referees", "gateways", "data_dir")
def command(settings: Settings, port: int, host: str | None) -> None:
    """Run a whole hall that opens one port, for Corral.

    Its files go in a folder of the data folder that is named after the port, so several can run side by side.
    """
    if host is None:
        host = settings.host if "host" in settings.model_fields_set else "0.0.0.0"
    values = {**dict(hosting_only(settings, "corral")), "host": host, "data_dir": settings.data_dir / f"srvr-{port}"}
    values |= {"house": {"max_games": 0}, "runners": {"local": False}}
    with special_settings(values, {"corral": port}) as corral_only:
        serve(corral_only)
