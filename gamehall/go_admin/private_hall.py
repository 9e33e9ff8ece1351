"""A hall that exists for one tournament, with the default players seated in it."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from gamehall.claims import reserve_port
from gamehall.supervisor import Supervisor, started_hall
from gamehall_bus.settings import Ports, Settings
from gamehall_bus.startup import wait_for_secret
from gamehall_clients import Bot, ClientError
from gamehall_clients.api import Api
from gamehall_clients.house import House
from gamehall_clients.players import built_in, house_name
from gamehall_proto.tokens import house_token
from gamehall_proto.tournament import MAX_ENTRANTS, Report, Spec

_LOOPBACK: Final = "127.0.0.1"
_PRIVATE_PORTS: Final = ["web", "json_lines"]
_POLL_S: Final = 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PrivateHall:
    settings: Settings
    supervisor: Supervisor

    async def play(self, default_player: Bot) -> Report:
        """Seat the default players until the tournament is over."""
        ports, token = self.settings.open_ports(), house_token(wait_for_secret(self.settings))
        players = {
            ("go", self.settings.first_tournament["default_player"]): default_player,
            ("go", house_name("go", "random")): built_in("go"),
        }
        house = House(_LOOPBACK, ports["json_lines"], token, MAX_ENTRANTS, log.debug, players)
        api = Api(_LOOPBACK, ports["web"])
        async with asyncio.TaskGroup() as tasks:
            seated = tasks.create_task(house.run())
            await self._follow(api)
            seated.cancel()
        return Report.model_validate(api.get("/api/tournaments/1"))

    async def _follow(self, api: Api) -> None:
        told = ""
        while True:
            await asyncio.sleep(_POLL_S)
            self.supervisor.keep_alive()
            with suppress(ClientError):  # One of its processes is starting again.
                for summary in (await asyncio.to_thread(api.get, "/api/tournaments"))["tournaments"]:
                    if summary["status"] == "finished":
                        return
                    if (progress := _progress(summary)) != told:
                        log.info(told := progress)


@contextmanager
def private_hall(spec: Spec, host: str, port: int, games: dict[str, dict[str, Any]]) -> Iterator[PrivateHall]:
    """Only the Go port is on `host`. The tournament is there before the first player."""
    with ExitStack() as stack:
        with reserve_port(host, port):  # Held, so that no private port takes its number.
            private = {
                name: stack.enter_context(reserve_port(_LOOPBACK, 0)).getsockname()[1] for name in _PRIVATE_PORTS
            }
        # A house player takes its name from whoever has it, so this is one that no entrant sends.
        spec = spec.model_copy(update={"default_player": f"default-{secrets.token_hex(8)}"})
        settings = Settings.model_validate(
            {
                "host": host,
                "ports": {**dict.fromkeys(Ports.model_fields, "off"), **private, "go": port},
                "loopback_only": _PRIVATE_PORTS,
                "data_dir": Path(stack.enter_context(TemporaryDirectory(prefix="go-admin-"))),
                "first_tournament": spec.model_dump(),
                "games": games,
                "referees": 1,
                "house": {"max_games": 0},
                "bus": {"drain_s": 0},
                "log": {"level": "warning"},
            }
        )
        supervisor = stack.enter_context(started_hall(settings))
        if not supervisor.wait_until_ready():
            raise KeyboardInterrupt
        yield PrivateHall(settings, supervisor)


def _progress(summary: dict[str, Any]) -> str:
    if summary["status"] == "open":
        return f"{summary['entrants']} of {summary['size']} players are here"
    return f"round {summary['round']} of {summary['rounds']}"
