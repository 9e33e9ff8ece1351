"""Keeps a bot in the hall: logs in, finds games, and after a lost connection comes back and resumes its seat."""

import asyncio
import logging
import random
import ssl
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Final

from gamehall_clients.sdk.bots import Bot, PerGame, Result, Table
from gamehall_clients.sdk.connection import DEFAULT_HEARTBEAT_S, DEFAULT_HOST, DEFAULT_PORT, Connection
from gamehall_clients.sdk.json_stream import ConnectionLost, Message, Refused
from gamehall_clients.sdk.seat import Seat
from gamehall_proto.names import split_token

_FIRST_DELAY_S: Final = 0.1
_MAX_DELAY_S: Final = 3.0
_OPPONENT_WAIT_S: Final = 5.0
"""An opponent needs a moment between games, and after the hall's restart."""
_OPPONENT_PAUSE_S: Final = 60.0
"""One that has just played may have an engine to restart."""
_ASK_AGAIN_S: Final = 0.2
_HEARTBEATS_TO_NOTICE: Final = 5
"""By then the hall has dropped a connection that is silent."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Client:
    """A bot that plays one kind of game, one game at a time."""

    bot: Bot
    game: str
    _: KW_ONLY
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    tls: ssl.SSLContext | None = None
    """For a port that speaks TLS: `ssl.create_default_context()`."""
    name: str | None = None
    """By default the hall picks one."""
    token: str = field(default="", repr=False)
    """For a registered name."""
    opponent: str | None = None
    """Challenge this player, instead of joining the queue."""
    wait: bool = False
    """Ask for no game: only accept those that others start."""
    start_with: int | None = None
    """In a game with tables, start the table at once, with up to this many house players."""
    options: Mapping[str, Any] = field(default_factory=dict)
    only: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """For options that the bot cannot take every value of, those that it can. It is given no other game."""
    legal: bool = True
    """If false, `Turn.legal` is `None`, and the hall is spared listing the actions."""
    echo: bool = True
    """If false, the hall does not confirm the bot's moves, and `on_state` misses the states that only show them."""
    logs_in_first: bool = False
    """Log in before the bot has got ready, so that nothing but its word is lacking when it has."""
    heartbeat_s: float = DEFAULT_HEARTBEAT_S
    retry_s: float = 300
    """How long to keep trying to get back into a hall that has gone away."""
    on_start: Callable[[Table], object] = lambda table: None
    on_state: Callable[[Table, Message], object] = lambda table, state: None
    on_end: Callable[[Result], object] = lambda result: None

    online: bool = field(default=False, init=False)
    _seat: Seat | None = field(default=None, init=False, repr=False)
    _is_registered: bool = field(default=False, init=False, repr=False)
    _is_prepared: bool = field(default=False, init=False, repr=False)
    _played: int = field(default=0, init=False, repr=False)

    @property
    def playing(self) -> bool:
        return self._seat is not None

    async def run(self, games: int | None = None) -> None:
        """Play that many games, or until cancelled.

        Raises `ClientError` if the first login fails, if the hall stays away for `retry_s`, or if the bot raises an
        exception or makes a move that is refused. Such a bot has resigned its game by then.
        """
        self._played, give_up_at, delay_s = 0, 0.0, _FIRST_DELAY_S
        try:
            while self._played != games:
                try:
                    await self._connect_and_play(games)
                except (ConnectionLost, Refused) as error:
                    if self.online:
                        give_up_at, delay_s = time.monotonic() + self.retry_s, _FIRST_DELAY_S
                    if not self._may_pass(error) or time.monotonic() >= give_up_at:
                        raise
                    log.log(logging.INFO if self.online else logging.DEBUG, "%s; reconnecting", error)
                    self.online = False
                    await asyncio.sleep(delay_s * random.uniform(0.5, 1))
                    delay_s = min(2 * delay_s, _MAX_DELAY_S)
        finally:
            self.online = False
            await self._leave_seat()

    @staticmethod
    def _may_pass(error: ConnectionLost | Refused) -> bool:
        if isinstance(error, ConnectionLost):
            return error.code not in ("replaced", "kicked", "bad_options")
        return error.code in ("unavailable", "name_taken")  # The name may be held by our own dead connection.

    def _preparation(self) -> Callable[[], Awaitable[None]] | None:
        """What the bot has yet to do before its next game."""
        return None if self._seat or self._is_prepared or not isinstance(self.bot, PerGame) else self.bot.prepare

    async def _prepare(self) -> bool:
        """Have the bot get ready for its next game. False if it had no need to."""
        if not (prepare := self._preparation()):
            return False
        await prepare()
        self._is_prepared = True
        return True

    async def _connect_and_play(self, games: int | None) -> None:
        if not self.logs_in_first:
            await self._prepare()
        async with await Connection.open(
            self.host, self.port, heartbeat_s=self.heartbeat_s, tls=self.tls, legal=self.legal, echo=self.echo
        ) as connection:
            try:
                logged_in = await self._enter(connection)
            except Refused:
                connection.drop()
                raise
            self.online = True
            try:
                await self._play(connection, games, logged_in)
            except asyncio.CancelledError:
                if self._is_registered:
                    connection.drop()  # The hall keeps its seat, in case the program is started again.
                raise
        self.online = False

    async def _play(self, connection: Connection, games: int | None, logged_in: bool) -> None:
        while self._played != games and (logged_in or self._seat):
            if await self._prepare():
                await connection.request("ready")
            if not self._seat and not self.wait:
                await self._ask_for_game(connection)
            played = self._played
            while self._played == played:
                await self._handle(await connection.event(partial(self._hear_state, connection)), connection)

    async def _enter(self, connection: Connection) -> bool:
        """False if only the seat's token got us in, in which case this connection is good for that game alone."""
        seat = self._seat
        name = seat.table.players[seat.table.seat] if seat else self.name
        terms: Message = {"pause": True} if isinstance(self.bot, PerGame) and self.bot.prepare else {}
        if self._preparation():
            terms["ready"] = False
        if self.only:
            terms["only"] = {self.game: {key: list(values) for key, values in self.only.items()}}
        login = partial(connection.request, "login", name=name, token=self.token, games=[self.game], **terms)
        if seat is None:
            granted = await self._once_name_is_free(login)
            self._is_registered = bool(granted.get("registered"))
            log.info("logged in as %s", granted["name"])
            if "game" in granted:
                log.info("back in game %s", granted["game"])
                await self._handle(await connection.event(), connection)
            return True
        # Sent together, so that no challenge comes between them.
        logged_in, resumed = await asyncio.gather(
            login(resume=False), connection.request("resume", token=seat.token), return_exceptions=True
        )
        if isinstance(resumed, Refused) and resumed.code != "unavailable":
            await self._finish({"result": "unknown", "reason": resumed.code, "message": str(resumed)})
        elif isinstance(resumed, BaseException):
            raise resumed
        return not isinstance(logged_in, BaseException)

    async def _once_name_is_free(self, login: Callable[[], Awaitable[Message]]) -> Message:
        """The connection that plays under a registered name may be that of an earlier run, which died unnoticed."""
        give_up_at = time.monotonic() + _HEARTBEATS_TO_NOTICE * self.heartbeat_s
        level = logging.INFO
        while True:
            try:
                return await login()
            except Refused as refusal:
                if refusal.code != "name_taken" or not self._has_token() or time.monotonic() > give_up_at:
                    raise
                log.log(level, "%s; waiting in case that one is dead", refusal)
            level = logging.DEBUG
            await asyncio.sleep(_ASK_AGAIN_S)

    def _has_token(self) -> bool:
        return bool(self.token or split_token(self.name or "")[1])

    async def _ask_for_game(self, connection: Connection) -> None:
        command, whom = ("play", {"opponent": self.opponent}) if self.opponent else ("seek", {})
        began_at = time.monotonic()
        while not self._seat:
            try:
                await connection.request(command, game=self.game, options=dict(self.options), **whom)
                if self.start_with is not None and not self.opponent:
                    await self._start_table(connection)
                return
            except Refused as refusal:
                wait_s = _OPPONENT_PAUSE_S if self._played and refusal.code == "busy" else _OPPONENT_WAIT_S
                if refusal.code not in ("busy", "not_found", "unavailable") or time.monotonic() > began_at + wait_s:
                    raise
            try:
                event = await asyncio.wait_for(connection.event(), _ASK_AGAIN_S)
            except TimeoutError:
                continue
            await self._handle(event, connection)

    async def _start_table(self, connection: Connection) -> None:
        try:
            await connection.request("start", house=self.start_with)
        except Refused as refusal:
            # The table is someone else's to start, or has started already.
            if refusal.code not in ("forbidden", "conflict", "busy"):
                raise
            log.info("did not start the table: %s", refusal)

    def _hear_state(self, connection: Connection, event: Message) -> bool:
        """False for any event but a state of the bot's game."""
        seat = self._seat
        if not seat or event["event"] != "state" or seat.table.game != event.get("game"):
            return False
        seat.connection = connection
        self.on_state(seat.table, event)
        seat.hear(event)
        return True

    async def _handle(self, event: Message, connection: Connection) -> None:
        if self._hear_state(connection, event):
            return
        seat = self._seat
        if seat and seat.table.game == event.get("game"):
            seat.connection = connection
            if event["event"] == "end":
                await self._finish(event)
        elif event["event"] == "start":
            await self._leave_seat()
            self._seat, self._is_prepared = Seat(self.bot, event, connection), False
            self.on_start(self._seat.table)

    async def _finish(self, end: Message) -> None:
        seat = self._seat
        assert seat
        seat.result = Result.from_event(seat.table, end)
        await self._leave_seat()
        self._played += 1
        self.on_end(seat.result)
        if seat.fault:
            raise seat.fault

    async def _leave_seat(self) -> None:
        seat, self._seat = self._seat, None
        if seat:
            await seat.close()


def play(bot: Bot, game: str, *, games: int = 1, **settings: Any) -> list[Result]:
    """Play some games and return their results, for a program that has no event loop. `settings` are `Client`'s."""
    results: list[Result] = []
    asyncio.run(Client(bot, game, on_end=results.append, **settings).run(games))
    return results
