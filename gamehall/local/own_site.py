"""The site of the hall that `tournament run` or `match` starts: where it listens, and how long it stays."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final

import click

from gamehall.local.interfaces import own_addresses
from gamehall.local.reservations import LOOPBACK, check_port, free_ports, reachable
from gamehall.local.special_settings import special_settings
from gamehall.local.supervisor import StoppedEarly, Supervisor
from gamehall_bus import addresses
from gamehall_bus.config.settings import PerAddressSettings, Settings
from gamehall_clients.sdk.site import Site

_PER_VISITOR: Final = {"max_connections": 2000, "max_new_per_s": 500}
"""One machine cannot then fill the port through which the command runs its games. A room may share one address."""


@dataclass(frozen=True)
class OwnSite:
    """By default it is on any free port of loopback, and closes with the last game."""

    host: str = ""
    port: int | None = None
    stays_open: bool = False

    @property
    def expects_visitors(self) -> bool:
        return bool(self.host or self.port or self.stays_open)

    def check(self) -> None:
        """Raises `StartupError` if it could not listen."""
        if self.host or self.port:
            check_port(self.host or LOOPBACK, self.port or 0)

    @contextmanager
    def settings(self, values: Mapping[str, Any], private_ports: Iterable[str]) -> Iterator[Settings]:
        """As `special_settings`. Whatever `values` say, no port but the site's can be reached from other machines."""
        values = {**values, "host": LOOPBACK, "web_host": self.host, "loopback_only": []}
        if self.expects_visitors:
            values["web"] = {**values.get("web", {}), "watch_only": True}
        if self.host:
            limits = {**_PER_VISITOR, **values.get("per_address", {})}
            exempt = [*limits.get("exempt", PerAddressSettings().exempt), addresses.interface(reachable(self.host))]
            values["per_address"] = limits | {"exempt": exempt}
        with ExitStack() as stack:
            port = self.port or stack.enter_context(free_ports(1))[0]
            private = [protocol for protocol in private_ports if protocol != "web"]
            yield stack.enter_context(special_settings(values, {"web": port}, private))

    def stay_open(self, settings: Settings, supervisor: Supervisor, page: str = "") -> None:
        """If it is to stay, until a signal to stop. That is then no interruption, so the exit status is the work's."""
        if self.stays_open:
            with suppress(SystemExit, StoppedEarly):
                supervisor.run(_say_and_wait(f"The site stays open at {sites_of(settings)[0]}{page} until Ctrl-C."))


def sites_of(settings: Settings) -> list[Site]:
    """The addresses that lead to a hall's site. The first is the likeliest to work from another machine."""
    host = settings.host_of("web")
    hosts = [host] if reachable(host) == host else own_addresses() or [reachable(host)]
    return [Site("http", each, settings.open_ports()["web"]) for each in hosts]


def where_to_watch(settings: Settings, tournament: int, *, has_stage: bool) -> list[str]:
    """Lines for the user."""
    site, *others = sites_of(settings)
    lines = [f"Watch at {site}/tournaments/{tournament}"]
    if has_stage:
        lines.append(f"The stage, for a projector, is at {site}/tournaments/{tournament}/stage")
    if others:
        lines.append(f"On this machine's other networks, the site is {' or '.join(map(str, others))}")
    if settings.is_exposed("web"):
        lines.append("Anybody who can reach this machine can watch, and do nothing else.")
    return lines


async def _say_and_wait(text: str) -> None:
    click.echo(text, err=True)
    await asyncio.Event().wait()
