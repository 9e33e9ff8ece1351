import click

from gamehall.commands.serve import serve
from gamehall.options.settings import takes_settings
from gamehall_bus.config.settings import HouseSettings, Ports, Settings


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
    ports = Ports.model_validate(dict.fromkeys(Ports.model_fields, "off") | {"corral": port})
    data_dir, house = settings.data_dir / f"srvr-{port}", HouseSettings(max_games=0)
    serve(settings.model_copy(update={"host": host, "ports": ports, "data_dir": data_dir, "house": house}))
