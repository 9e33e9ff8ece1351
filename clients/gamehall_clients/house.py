"""House players: each is one name on many connections, and each connection plays one game at a time.

A connection is opened ahead of need and then kept, because the hall may be starting a game on any idle one.
"""

import asyncio
import logging
import ssl
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final

from gamehall_clients.players.catalog import BUILT_IN, built_in, house_name, needs_legal, strategies_of
from gamehall_clients.sdk.bots import Bot, PerGame, Turn
from gamehall_clients.sdk.client import Client
from gamehall_clients.sdk.connection import Connection
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.json_stream import ConnectionLost, Refused

ASK_FOR_GAMES_EVERY_S: Final = 30
_MIN_SPARE: Final = 2
_HEARTBEAT_S: Final = 10
_RETRY_S: Final = 0.25

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Player:
    game: str
    name: str
    bot: Bot
    legal: bool = True
    echo: bool = True
    min_spare: int = 0
    max_clients: int = 0
    clients: dict[Client, asyncio.Task[None]] = field(default_factory=dict)


def _usual_players(games: Iterable[str]) -> list[_Player]:
    return [
        _Player(game, house_name(game, strategy), _bot(game, strategy), legal=needs_legal(game, strategy), echo=False)
        for game in games
        for strategy in strategies_of(game)
    ]


def _bot(game: str, strategy: str) -> Bot:
    bot = built_in(game, strategy)
    if strategy != "random" or isinstance(bot, PerGame):
        return bot

    async def at_once(turn: Turn) -> Any:
        """A random move takes far less time than starting the thread that a plain function gets."""
        return bot(turn)

    return at_once


class House:
    """`players` are by game and name. By default they are the built-in ones, and a random one for each other game.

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
        self._connect = partial(Connection.open, host, port, tls=tls, heartbeat_s=_HEARTBEAT_S)
        self._new_client = partial(
            Client, host=host, port=port, tls=tls, token=token, wait=True, heartbeat_s=_HEARTBEAT_S
        )
        self._token = token
        self._max_games = max_games
        self._on_trouble = on_trouble
        self._tasks = asyncio.TaskGroup()
        self._chosen = players
        self._players: dict[tuple[str, str], _Player] = {}

    @property
    def is_open(self) -> bool:
        """Whether every player is in the hall."""
        players = self._players.values()
        return bool(players) and all(any(client.online for client in player.clients) for player in players)

    async def run(self) -> None:
        """Play until cancelled."""
        async with self._tasks:
            while True:
                try:
                    games = await self._ask_for_games()
                except (ConnectionLost, Refused) as error:
                    self._on_trouble(error)
                    await asyncio.sleep(_RETRY_S)
                else:
                    self._follow(games)
                    await asyncio.sleep(ASK_FOR_GAMES_EVERY_S)

    async def _ask_for_games(self) -> Any:
        """It logs in because that waits for the matchmaker, and keeps this connection out of the connection log."""
        name = self._wanted(BUILT_IN)[0].name
        async with await self._connect() as connection:
            await connection.request("login", name=name, token=self._token, games=[])
            return (await connection.request("rules"))["games"]

    def _wanted(self, games: Iterable[str]) -> list[_Player]:
        if self._chosen:
            return [_Player(game, name, bot) for (game, name), bot in self._chosen.items()]
        return _usual_players(games)

    def _follow(self, games: Mapping[str, Any]) -> None:
        """Have players for these games, and for no others. The hall's games change when its matchmaker restarts."""
        wanted = {(player.game, player.name): player for player in self._wanted(games)}
        for gone in self._players.keys() - wanted.keys():
            for task in self._players.pop(gone).clients.values():
                task.cancel()
        for (game, name), new in wanted.items():
            if game not in games:
                self._on_trouble(ClientError(f"the hall has no game called {game}"))
                continue
            player = self._players.setdefault((game, name), new)
            least, most = games[game]["min_seats"], games[game]["max_seats"]
            # Each can fill a table at once.
            player.min_spare = max(_MIN_SPARE, least, most - 1)
            player.max_clients = max(self._max_games, most - 1)
            self._add_spares(player)

    def _add_spares(self, player: _Player) -> None:
        playing = sum(client.playing for client in player.clients)
        # Spares grow with demand, so that a burst of challenges is met in a few round trips.
        while len(player.clients) < min(playing + max(player.min_spare, playing // 2), player.max_clients):
            client = self._new_client(
                player.bot,
                player.game,
                name=player.name,
                legal=player.legal,
                echo=player.echo,
                on_start=lambda _: self._add_spares(player),
            )
            player.clients[client] = self._tasks.create_task(self._keep(client))

    async def _keep(self, client: Client) -> None:
        while True:
            try:
                await client.run()
            except (ConnectionLost, Refused) as error:
                self._on_trouble(error)
            except ClientError:
                log.exception("%s gave a game up", client.name)
            await asyncio.sleep(_RETRY_S)
