"""The administrator's hall, with the default players seated in it."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from gamehall.local.private_hall import PrivateHall, private_hall
from gamehall.local.reservations import LOOPBACK
from gamehall_bus.process.startup import wait_for_secret
from gamehall_clients import Bot
from gamehall_clients.house import House
from gamehall_clients.players import built_in, house_name
from gamehall_proto.tokens import house_token
from gamehall_proto.tournament import MAX_ENTRANTS, Head, Report, Spec

log = logging.getLogger(__name__)


@contextmanager
def go_hall(spec: Spec, host: str, port: int, games: dict[str, dict[str, Any]]) -> Iterator[PrivateHall]:
    """Only the Go port is on `host`. The tournament is there before the first player."""
    # A house player takes its name from whoever has it, so this is one that no entrant sends.
    spec = spec.model_copy(update={"default_player": f"default-{secrets.token_hex(8)}", "allow_guests": True})
    values = {"host": host, "first_tournament": spec.model_dump(), "games": games, "house": {"max_games": 0}}
    with (
        TemporaryDirectory(prefix="go-admin-") as folder,
        private_hall({**values, "data_dir": folder}, public={"go": port}) as hall,
    ):
        yield hall


async def play(hall: PrivateHall, default_player: Bot) -> Report:
    """Seat the default players until the tournament is over."""
    settings, told = hall.settings, ""
    players = {
        ("go", settings.first_tournament["default_player"]): default_player,
        ("go", house_name("go", "random")): built_in("go"),
    }
    token = house_token(wait_for_secret(settings))
    house = House(LOOPBACK, settings.open_ports()["json_lines"], token, MAX_ENTRANTS, log.debug, players)
    async with asyncio.TaskGroup() as tasks:
        seated = tasks.create_task(house.run())
        async for report in hall.reports():
            if report.head.status != "finished" and (progress := _progress(report.head)) != told:
                log.info(told := progress)
        seated.cancel()
    return report


def _progress(head: Head) -> str:
    if head.waiting_for:
        return head.waiting_for
    if head.status == "open":
        return f"{len(head.entrants)} of {head.spec.size} players are here"
    return f"round {head.round} of {head.rounds}"
