import shlex
import sys
from contextlib import suppress
from pathlib import Path

import click

from gamehall.local.reservations import reachable
from gamehall.local.supervisor import StoppedEarly, open_hall
from gamehall.options.settings import takes_settings
from gamehall_bus import addresses
from gamehall_bus.config.settings import Settings
from gamehall_bus.process import logs
from gamehall_gateway.process.preflight import check_files
from gamehall_proto.protocols import PROTOCOLS


@click.command()
@takes_settings("host", "web_host", "base_port", "referees", "gateways", "data_dir")
def command(settings: Settings) -> None:
    """Run a whole hall on this machine, until Ctrl-C."""
    serve(settings)


def serve(settings: Settings) -> None:
    logs.configure("supervisor", settings.log)
    check_files(settings)
    with suppress(StoppedEarly), open_hall(settings) as supervisor:
        _say_where_to_connect(settings)
        if settings.runners.local:
            supervisor.add_runner()
        supervisor.watch()


def _say_where_to_connect(settings: Settings) -> None:
    ports = settings.open_ports()
    lines = ["The hall is open. Ctrl-C closes it."]
    for protocol, port in ports.items():
        note = " (TLS)" if settings.tls.certificate_file and PROTOCOLS[protocol].tls else ""
        lines.append(f"  {protocol:<10} {addresses.join(settings.host_of(protocol), port)}{note}")
    for protocol, setting in settings.ports:
        if setting != "off" and protocol not in ports:
            lines.append(f"  {protocol:<10} closed, because hosted_games leaves out {PROTOCOLS[protocol].game}")
    if not (settings.referees or settings.gateway.own_referee):
        lines.append("It has no referee, so nobody can play until one joins. Give --referees 1 or more.")
    elif "corral" in ports:
        clnt = shlex.join(
            [*_program(), "clnt", "-h", reachable(settings.host_of("corral")), "-p", str(ports["corral"])]
        )
        lines.append(f"To see a game, run this in two other terminals: {clnt}")
    click.echo("\n".join(lines))


def _program() -> list[str]:
    """A command for this program that works in any terminal: after `make run` it is not on the PATH."""
    script = Path(sys.argv[0])
    return [sys.executable, "-m", "gamehall"] if script.suffix == ".py" else [str(script.absolute())]
