"""`gamehall runner`."""

import asyncio
import logging
import os
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Final

import click

from gamehall.options.api import checked_token, read_token
from gamehall.options.hall import PORT, Address, Hall, host_option, port_option, takes_hall
from gamehall.options.sandbox import share_option
from gamehall_bus.config.settings import LogSettings
from gamehall_bus.process import health
from gamehall_bus.process.logs import Throttle
from gamehall_bus.process.startup import prepare
from gamehall_bus.process.stopping import on_stop_request
from gamehall_clients.programs.cores import spare_memory_mb, usable_cores
from gamehall_clients.programs.sandbox import Limits, Sandbox
from gamehall_clients.programs.sandbox.limits import MB
from gamehall_clients.programs.sandbox.spawner.priority import lower_priority
from gamehall_clients.runner import hall as api
from gamehall_clients.runner.capacity import Capacity
from gamehall_clients.runner.runner import Runner
from gamehall_clients.runner.sandbox_worker import SandboxWorker
from gamehall_clients.runner.work_folder import place_among_neighbours, work_folder
from gamehall_clients.sdk.api import Api
from gamehall_clients.sdk.pinning import pinned_to
from gamehall_clients.sdk.site import Site
from gamehall_proto.hall_files import is_data_folder

TOKEN_VARIABLE: Final = "HALL_RUNNER_TOKEN"
_WEB_TIMEOUT_S: Final = 10
_NEIGHBOURS_EVERY_S: Final = 1
_NICENESS, _PROGRAMS_NICENESS = 5, 10
"""The hall comes first, and the runner must be able to watch programs that are all busy."""
_LOG: Final = LogSettings()

log = logging.getLogger(__name__)


@click.command(context_settings={"show_default": True})
@takes_hall(host_option(), port_option("web"))
@click.option("--json-host", metavar="HOST", help="With --json-port: its address.  [default: the web port's]")
@click.option("--json-port", type=PORT, metavar="PORT", help="The hall's JSON port.  [default: as the hall says]")
@click.option("--pin", type=Path, metavar="FILE", help="Use TLS, and trust only the hall's own certificate, in FILE.")
@click.option("--token-file", type=Path, metavar="FILE", help=f"Holds a runner's token. Else it is ${TOKEN_VARIABLE}.")
@click.option("--cores", type=click.IntRange(1), metavar="N", help="The most cores to use.  [default: all]")
@share_option
@click.option("--hide", "hidden", type=Path, multiple=True, metavar="PATH", help="Keep this from every program.")
@click.option("--work-dir", type=Path, metavar="DIR", help="Where to keep built versions.  [default: $TMPDIR or /tmp]")
@click.option("--cache", "cache_mb", type=click.IntRange(0), default=2048, metavar="MB", help="How much of them.")
@click.option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default=_LOG.level)
@click.option("--log-format", type=click.Choice(["text", "json"]), default=_LOG.format)
def command(
    hall: Hall,
    json_host: str | None,
    json_port: int | None,
    pin: Path | None,
    token_file: Path | None,
    cores: int | None,
    shared: tuple[Path, ...],
    hidden: tuple[Path, ...],
    work_dir: Path | None,
    cache_mb: int,
    log_level: Any,
    log_format: Any,
) -> None:
    """Build and play the programs of a hall's arenas and matches, in a sandbox.

    It needs only the hall's address and a runner's token, from `gamehall runners add`.
    """
    if json_host and not json_port:
        raise click.UsageError("--json-host needs --json-port")
    token = _token_source(token_file)
    lower_priority(_NICENESS)
    name = prepare("runner", LogSettings(level=log_level, format=log_format))
    logging.getLogger("gamehall_clients").setLevel(logging.ERROR)  # What programs do is for their owners to read.
    logging.getLogger("gamehall_clients.runner").setLevel(log_level.upper())
    if pin:
        hall = replace(hall, given=hall.given._replace(tls=pinned_to(pin)))
    host, port, tls = hall.address("web")
    find_json_port = partial(_json_address, hall, json_host, json_port)
    link = api.Hall(Api(host, port, tls=tls, timeout_s=_WEB_TIMEOUT_S), find_json_port, name)
    secret = [*_secrets(token_file), *hidden, *filter(None, [work_dir])]
    with (
        work_folder(work_dir or Path(tempfile.gettempdir())) as folder,
        closing(Sandbox(Limits(), folder, shared, secret, _PROGRAMS_NICENESS)) as sandbox,
        suppress(asyncio.CancelledError),
    ):
        capacity = Capacity(usable_cores(), spare_memory_mb(), cores)
        warn = Throttle(log).warn
        runner = Runner(link, token, SandboxWorker(link, sandbox, capacity, folder, cache_mb * MB, warn), warn)
        # The system's temporary folder is no sign that the runners in it work for one hall.
        dividing = [partial(_divide_machine, capacity, folder)] if work_dir else []
        asyncio.run(_run(runner, sandbox, [_show_health, *dividing]))


def _token_source(file: Path | None) -> Callable[[], str]:
    given = os.environ.pop(TOKEN_VARIABLE, "")
    if file:
        return lambda: read_token(file, "runner's") if os.path.lexists(file) else ""
    if not given:
        raise click.UsageError(f"give a runner's token, in --token-file or {TOKEN_VARIABLE}")
    token = checked_token(given, TOKEN_VARIABLE, "runner's")
    return lambda: token


def _secrets(token_file: Path | None) -> list[Path]:
    """What stays hidden even inside a shared folder: the token, with the hall's data folder if it lies in one."""
    if not token_file:
        return []
    with suppress(OSError):
        if is_data_folder([path.name for path in token_file.parent.iterdir()]):
            return [token_file.parent.absolute()]
    return [token_file.absolute()]


def _json_address(hall: Hall, json_host: str | None, json_port: int | None) -> Address:
    if json_port:
        return hall.given._replace(host=json_host or hall.given.host, port=json_port)
    host, port, tls = hall.given
    site = hall.site or Site("https" if tls else "http", host, port)
    return replace(hall, site=site).address("json_lines", has_token=True)


async def _run(runner: Runner, sandbox: Sandbox, chores: list[Callable[[], Awaitable[None]]]) -> None:
    await sandbox.check(is_for_runner=True)
    beside = asyncio.gather(*(chore() for chore in chores))
    working = asyncio.create_task(runner.run())

    def stop() -> None:
        working.cancel()

    on_stop_request(stop, stop)
    try:
        await working
    finally:
        beside.cancel()
        with suppress(asyncio.CancelledError):
            await beside


async def _divide_machine(capacity: Capacity, folder: Path) -> None:
    while True:
        with suppress(OSError):
            capacity.divide(*await asyncio.to_thread(place_among_neighbours, folder))
        await asyncio.sleep(_NEIGHBOURS_EVERY_S)


async def _show_health() -> None:
    """It is well while it waits for its token or its hall too."""
    health_file = health.HealthFile()
    while True:
        health_file.touch()
        await asyncio.sleep(health.EVERY_S)
