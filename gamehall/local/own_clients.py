"""What a command connects to the hall that it has started: the organiser's API, and house players of its choice."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping
from typing import Final

from gamehall.local.reservations import LOOPBACK, reachable
from gamehall_bus.config.settings import Settings
from gamehall_bus.process.startup import wait_for_secret
from gamehall_clients import Bot, ClientError
from gamehall_clients.house import House
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from gamehall_proto.tokens import house_token
from gamehall_proto.tournament import Report

PORTS: Final = ("web", "json_lines")
"""Those that these clients need."""
TOURNAMENT: Final = "/api/tournaments/1"

_POLL_S: Final = 0.1
_REST_PER_WORK: Final = 10
"""A large tournament's report is asked for less often, so that it takes little from the players."""
_MAX_POLL_S: Final = 2

log = logging.getLogger(__name__)


def admin_api(settings: Settings) -> Api:
    return Api(reachable(settings.host_of("web")), settings.open_ports()["web"], ensure_admin_token(settings.data_dir))


def house_of(settings: Settings, players: Mapping[tuple[str, str], Bot], max_games: int) -> House:
    """`players` are by game and name."""
    token = house_token(wait_for_secret(settings))
    return House(LOOPBACK, settings.open_ports()["json_lines"], token, max_games, log.debug, players)


async def tournament_reports(api: Api) -> AsyncIterator[Report]:
    """How the hall's one tournament stands, for the last time when it is over."""
    while True:
        asked_at = time.monotonic()
        if report := await _report(api):
            yield report
            if report.head.is_over:
                return
        await asyncio.sleep(min(_POLL_S + _REST_PER_WORK * (time.monotonic() - asked_at), _MAX_POLL_S))


async def _report(api: Api) -> Report | None:
    try:
        return Report.model_validate(await asyncio.to_thread(api.get, TOURNAMENT))
    except ClientError:  # One of the hall's processes is starting again.
        return None
