"""A bot's part in one game. It outlives connections, so a bot neither restarts nor thinks twice after a resume."""

import asyncio
import logging
import marshal
import math
import time
from contextlib import nullcontext, suppress
from typing import Any, Final

from gamehall_clients.sdk.bots import Bot, Decide, Forfeit, PerGame, Resign, Result, Table, answer_of, ask
from gamehall_clients.sdk.connection import Connection
from gamehall_clients.sdk.dial import ClientError
from gamehall_clients.sdk.feed import INPUTS_PER_S, Feed
from gamehall_clients.sdk.json_stream import ConnectionLost, Message, Refused
from gamehall_clients.sdk.notes import Noted, action_of

_MAX_REASON_CHARACTERS: Final = 200
_MAX_PACE_SHARE: Final = 0.2
_OVERTAKEN: Final = {"stale_position", "not_your_turn", "no_game", "unavailable"}
"""Refusals that are no fault of the bot's."""

log = logging.getLogger(__name__)


class GameOver(asyncio.CancelledError):
    """What interrupts a bot when its game has ended, or goes on without it."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class MoveRefused(Refused):
    def __init__(self, refusal: Refused, action: Any) -> None:
        super().__init__(refusal.code, str(refusal))
        self.action = action


class Seat:
    def __init__(self, bot: Bot, start: Message, connection: Connection) -> None:
        self.table = Table.from_event(start)
        self.token: str = start["token"]
        self.connection = connection
        self.fault: ClientError | None = None
        """Why the bot could not go on, unless it chose to resign."""
        self.result: Result | None = None
        """Set before `close`, if the game has ended. Until then, a bot that has forfeited has a provisional one."""
        self._pace_ms: int = start.get("pace_ms", 0)
        self._feed = Feed(self.table.kind)
        self._prompt: Message = {}
        self._prompted = asyncio.Event()
        self._refusal: Refused | None = None
        """Of the last move that was sent with no response to wait for."""
        self._over = False
        self._task = asyncio.create_task(self._sit(bot))

    def hear(self, state: Message) -> None:
        """Take a `state` event. The bot is prompted by its turn, or by a tick of a game that it is still in."""
        if self._over:
            return
        if reason := self.table.forfeit_in(state):
            self._drop_out(reason)
            return
        self._feed.add(state)
        if state["your_turn"] or ("changes" in state and self.table.seat in state["to_act"]):
            self._prompt = state
            self._prompted.set()

    async def close(self) -> None:
        """Interrupt the bot, and wait for it to clean up."""
        self._interrupt()
        await asyncio.wait([self._task])

    def _drop_out(self, reason: str) -> None:
        """The others play on. The bot stops now, so that it takes no more of their CPU time."""
        message = reason.replace("_", " ")
        log.info("out of game %d (%s); waiting for its end", self.table.game, self.fault or message)
        self.result = Result(self.table, "loss", reason, message, forfeit=reason)
        self._interrupt()

    def _interrupt(self) -> None:
        if not self._over:
            self._over = True
            # Not at once, so that a bot sits down even at a game whose end arrives with its start.
            asyncio.get_running_loop().call_soon(self._task.cancel)

    async def _sit(self, bot: Bot) -> None:
        reason, is_forfeit = "", False
        try:
            async with bot.sit(self.table) if isinstance(bot, PerGame) else nullcontext(bot) as decide:
                try:
                    await self._answer_prompts(decide)
                except asyncio.CancelledError:
                    if self.result:
                        raise GameOver(self.result) from None
                    raise
        except Resign as resignation:
            reason, is_forfeit = str(resignation), isinstance(resignation, Forfeit)
        except Refused as refusal:
            reason = "its move was refused"
            self.fault = ClientError(f"the hall refused the bot's move in game {self.table.game}: {refusal}")
        except Exception as error:
            reason = "its program failed"
            self.fault = ClientError(f"the bot failed in game {self.table.game}: {error!r}")
            self.fault.__cause__ = error
        reason = "".join(c if c.isprintable() else " " for c in reason[:_MAX_REASON_CHARACTERS])
        while not self._over:
            self._prompted.clear()
            with suppress(ConnectionLost, Refused):
                await self.connection.request("resign", reason=reason, fault=is_forfeit)
            await self._next_prompt()

    async def _answer_prompts(self, decide: Decide) -> None:
        undelivered: Message | None = None
        action: Any = None
        while True:
            state = await self._next_prompt()
            if "changes" in state:
                legal = state.get("legal")
                inputs = await ask(decide, self.table.turn({**self._feed.read(), "legal": legal}))
                try:
                    await self._send_inputs(inputs)
                except MoveRefused as refusal:
                    # What was legal when the bot was asked is refused only because the game has moved on.
                    if not (refusal.code == "illegal_action" if legal is None else refusal.action in legal):
                        raise
                continue
            if undelivered is None or not _look_alike(undelivered, state):
                action = await self._think(decide, state)
            if self._prompted.is_set() and self._prompt["view"] == state["view"]:
                state = await self._next_prompt()  # The same turn, put again after a resume.
            undelivered = None if await self._deliver(action, position=state["position"]) else state

    async def _think(self, decide: Decide, state: Message) -> Any:
        """In a demonstration, for long enough that people can follow, unless time is short."""
        ready_at = time.monotonic() + min(self._pace_ms, (state.get("time_ms") or math.inf) * _MAX_PACE_SHARE) / 1000
        copy = marshal.loads(marshal.dumps(state))  # A bot may change its view, and `deepcopy` is slow.
        action = await answer_of(decide, self.table.turn(copy))
        if self._pace_ms:
            await asyncio.sleep(ready_at - time.monotonic())
        return action

    async def _next_prompt(self) -> Message:
        await self._prompted.wait()
        self._prompted.clear()
        return self._prompt

    async def _send_inputs(self, inputs: Any) -> None:
        """At the hall's pace. After one that is lost the rest are dropped, and the next view shows what counted."""
        if not isinstance(inputs, list):
            raise TypeError(f"a bot in a real-time game returns a list of inputs, not {type(inputs).__name__}")
        for action in map(action_of, inputs):
            delivered, _ = await asyncio.gather(self._deliver(action), asyncio.sleep(1 / INPUTS_PER_S))
            if not delivered:
                return

    async def _deliver(self, answer: Any, **guard: int) -> bool:
        if self._over:
            return False
        action = action_of(answer)
        noted = {"note": note} if isinstance(answer, Noted) and (note := answer.note()) else {}
        move = {"game": self.table.game, "action": action, **guard, **noted}
        try:
            if guard and not self.connection.echo:
                return await self._deliver_without_echo(move)
            await self.connection.request("move", **move)
        except ConnectionLost:
            return False
        except Refused as refusal:
            if refusal.code in _OVERTAKEN or (refusal.code == "too_many_requests" and not guard):
                return False
            raise MoveRefused(refusal, action) from None
        return True

    async def _deliver_without_echo(self, move: Message) -> bool:
        """Only the next turn shows that the hall has taken it, and only on the same connection. Raises `Refused`."""
        connection, self._refusal = self.connection, None
        connection.send_move(move, self._hear_refusal)
        await self._prompted.wait()
        if self._refusal:
            raise self._refusal
        return connection is self.connection

    def _hear_refusal(self, refusal: Refused) -> None:
        self._refusal = refusal
        if refusal.code not in _OVERTAKEN:
            self._prompted.set()


def _look_alike(state: Message, other: Message) -> bool:
    """Whether an answer to one is an answer to the other."""
    return bool(state["view"] == other["view"] and state.get("legal") == other.get("legal"))
