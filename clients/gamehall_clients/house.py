"""House players: each is one name on many connections, and each connection plays one game at a time.

A connection is opened ahead of need and then kept, because the hall may be starting a game on any idle one.
"""

import asyncio
import logging
import ssl
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from gamehall_clients.bots import Bot, PerGame, Turn
from gamehall_clients.client import Client
from gamehall_clients.connection import ConnectionLost, Refused
from gamehall_clients.dial import ClientError
from gamehall_clients.players import BUILT_IN, built_in, house_name

_MIN_SPARE: Final = 2
_MIN_SPARE_OF: Final = {"battle-bot": 5}
"""Enough to fill a table at once."""
_HEARTBEAT_S: Final = 10
_RETRY_S: Final = 0.25

log = logging.getLogger(__name__)


def _built_in_players() -> dict[tuple[str, str], Bot]:
    return {(game, house_name(game, each)): _player(game, each) for game in BUILT_IN for each in BUILT_IN[game]}


def _player(game: str, strategy: str) -> Bot:
    bot = built_in(game, strategy)
    if strategy != "random" or isinstance(bot, PerGame):
        return bot

    async def at_once(turn: Turn) -> Any:
        """A random move takes far less time than starting the thread that a plain function gets."""
        return bot(turn)

    return at_once


class House:
    """`players` are by game and name, and by default the built-in ones.

    `on_trouble` hears why one is out of the hall, each time that it tries.
    """

    def __init__(
        self,
        host: str,
        port: int,
        token: str,
        max_games: int,
        on_trouble: Callable[[ClientError], None],
        players: Mapping[tuple[str, str], Bot] | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._new_client = partial(
            Client, host=host, port=port, tls=tls, token=token, wait=True, heartbeat_s=_HEARTBEAT_S
        )
        self._max_games = max_games
        self._on_trouble = on_trouble
        self._tasks = asyncio.TaskGroup()
        self._players = players or _built_in_players()
        self._clients: dict[tuple[str, str], list[Client]] = {player: [] for player in self._players}

    @property
    def is_open(self) -> bool:
        """Whether every player is in the hall."""
        return all(any(client.online for client in clients) for clients in self._clients.values())

    async def run(self) -> None:
        """Play until cancelled."""
        async with self._tasks:
            for game, name in self._clients:
                self._add_spares(game, name)

    def _add_spares(self, game: str, name: str) -> None:
        clients = self._clients[game, name]
        playing = sum(client.playing for client in clients)
        # Spares grow with demand, so that a burst of challenges is met in a few round trips.
        while len(clients) < min(playing + max(_MIN_SPARE_OF.get(name, _MIN_SPARE), playing // 2), self._max_games):
            client = self._new_client(
                self._players[game, name],
                game,
                name=name,
                on_start=lambda _: self._add_spares(game, name),
            )
            clients.append(client)
            self._tasks.create_task(self._keep(client))

    async def _keep(self, client: Client) -> None:
        while True:
            try:
                await client.run()
            except (ConnectionLost, Refused) as error:
                self._on_trouble(error)
            except ClientError:
                log.exception("%s gave a game up", client.name)
            await asyncio.sleep(_RETRY_S)
