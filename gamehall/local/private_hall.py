"""A hall that exists for one tournament, on ports that nobody else is told of."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Final

from gamehall.local.reservations import LOOPBACK, free_ports
from gamehall.local.supervisor import Supervisor, started_hall
from gamehall_bus.config.settings import Ports, Settings
from gamehall_clients import ClientError
from gamehall_clients.sdk.api import Api
from gamehall_matchmaker.queries.admin_token import ensure_admin_token
from gamehall_proto.tournament import Report

TOURNAMENT: Final = "/api/tournaments/1"

_POLL_S: Final = 0.1
_REST_PER_WORK: Final = 10
"""A large tournament's report is asked for less often, so that it takes little from the players."""
_MAX_POLL_S: Final = 2


@dataclass(frozen=True)
class PrivateHall:
    settings: Settings
    supervisor: Supervisor
    api: Api

    async def reports(self) -> AsyncIterator[Report]:
        """Keep the hall's processes alive, and tell how the tournament stands, for the last time when it is over."""
        while True:
            asked_at = time.monotonic()
            if report := await self._report():
                yield report
                if report.head.is_over:
                    return
            await asyncio.sleep(min(_POLL_S + _REST_PER_WORK * (time.monotonic() - asked_at), _MAX_POLL_S))

    async def _report(self) -> Report | None:
        answer = asyncio.create_task(asyncio.to_thread(self.api.get, TOURNAMENT))
        try:
            while not answer.done():  # It may be waiting for a process that hangs.
                self.supervisor.keep_alive()
                await asyncio.wait([answer], timeout=self.supervisor.check_every_s)
            return Report.model_validate(answer.result())
        except ClientError:  # One of its processes is starting again.
            return None
        finally:
            answer.cancel()


@contextmanager
def private_hall(
    values: Mapping[str, Any], private: Iterable[str] = (), public: Mapping[str, int] = {}
) -> Iterator[PrivateHall]:
    """`values` are its settings. The `public` ports are on its host; the web, JSON and `private` ones on loopback."""
    with ExitStack() as stack:
        names = dict.fromkeys(["web", "json_lines", *private])
        numbers = stack.enter_context(free_ports(len(names), besides=public.values()))
        ports = dict(zip(names, numbers, strict=True))
        settings = Settings.model_validate(
            {
                "referees": 1,
                "log": {"level": "warning"},
                **values,
                "ports": {**dict.fromkeys(Ports.model_fields, "off"), **ports, **public},
                "loopback_only": list(ports),
                "bus": {},
            }
        )
        supervisor = stack.enter_context(started_hall(settings))
        if not supervisor.wait_until_ready():
            raise KeyboardInterrupt
        yield PrivateHall(settings, supervisor, Api(LOOPBACK, ports["web"], ensure_admin_token(settings.data_dir)))
