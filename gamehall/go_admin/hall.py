"""The administrator's hall, with the default players seated in it."""

import asyncio
import logging
import secrets
from contextlib import AbstractContextManager
from typing import Any

from gamehall.local import own_clients
from gamehall.local.special_settings import special_settings
from gamehall_bus.config.settings import Settings
from gamehall_clients import Bot
from gamehall_clients.players.catalog import built_in, house_name
from gamehall_proto.tournament import MAX_ENTRANTS, Head, Report, Spec

log = logging.getLogger(__name__)


def go_settings(spec: Spec, host: str, port: int, games: dict[str, dict[str, Any]]) -> AbstractContextManager[Settings]:
    """Only the Go port is on `host`. The tournament is there before the first player."""
    # A house player takes its name from whoever has it, so this is one that no entrant sends.
    spec = spec.model_copy(update={"default_player": f"default-{secrets.token_hex(8)}", "allow_guests": True})
    values = {"host": host, "first_tournament": spec.model_dump(), "games": games}
    return special_settings(values, {"go": port}, own_clients.PORTS)


async def play(settings: Settings, default_player: Bot) -> Report:
    """Seat the default players until the tournament is over."""
    told = ""
    players = {
        ("go", settings.first_tournament["default_player"]): default_player,
        ("go", house_name("go", "random")): built_in("go"),
    }
    house = own_clients.house_of(settings, players, MAX_ENTRANTS)
    async with asyncio.TaskGroup() as tasks:
        seated = tasks.create_task(house.run())
        async for report in own_clients.tournament_reports(own_clients.admin_api(settings)):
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
