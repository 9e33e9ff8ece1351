"""Runs a program that is a client of a TCP protocol, behind a relay that logs it in."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Final

import click

from gamehall.local.folder_play.terminal import print_report, terminal_log
from gamehall.options.joining import print_result
from gamehall_clients import ClientError, Result, Table
from gamehall_clients.programs.launchers.launcher import Launcher
from gamehall_clients.programs.launchers.run import Exit, Run
from gamehall_clients.programs.program import Program
from gamehall_clients.relay import Relay
from gamehall_clients.sdk.api import Api
from gamehall_proto.endings import result_for
from gamehall_proto.journal_pb2 import Ending

_POLL_S: Final = 0.1
_RECORD_DELAY_S: Final = 3
"""A game is on record a moment after its players have heard that it is over."""
_REMINDER_S: Final = 5
_MUST_ASK: Final = "No game has begun. Here a client must ask for one, as it may in a tournament: leave out --wait."
_FAILURES: Final = ("timeout", "protocol_error", "disconnected", "illegal_action", "malformed_action")


async def run_client(program: Program, launcher: Launcher, relay: Relay) -> None:
    """Until it exits. Raises `ClientError` if it fails."""
    await relay.check()
    async with _running(program, launcher, relay) as run:
        ending = await run.ended()
        print_report(run.take_usage().report(program.name))
    _check(ending)


async def practise_client(program: Program, launcher: Launcher, relay: Relay, api: Api, games: int) -> int:
    """Returns the number of games in which it failed. One that exits after a game is started again for the next."""
    seen: list[int] = []
    failures, remind_at = 0, time.monotonic() + _REMINDER_S
    while len(seen) < games:
        seen_before = len(seen)
        async with _running(program, launcher, relay) as run:
            ended, give_up_at = asyncio.create_task(run.ended()), math.inf
            while len(seen) < games and not (ended.done() and len(seen) > seen_before):
                if (
                    ended.done()
                    and (give_up_at := min(give_up_at, time.monotonic() + _RECORD_DELAY_S)) < time.monotonic()
                ):
                    _check(ended.result())
                    raise ClientError(f"the program {ended.result()} before it had finished a game")
                await asyncio.sleep(_POLL_S)
                if not seen and time.monotonic() > remind_at:
                    remind_at = math.inf
                    if not (await asyncio.to_thread(api.get, "/api/live"))["games"]:
                        click.echo(_MUST_ASK, err=True)
                for game in (await _new_games(api, seen))[: games - len(seen)]:
                    seen.append(game["game"])
                    print_result(result := _result_of(game, program.name))
                    failures += result.forfeit in _FAILURES
                    print_report(run.take_usage().report(program.name))
            if len(seen) < games:
                _check(ended.result())
    return failures


@asynccontextmanager
async def _running(program: Program, launcher: Launcher, relay: Relay) -> AsyncIterator[Run]:
    run = await launcher.start(program, terminal_log())
    try:
        await relay.listen(sock=run.listener)
        yield run
    finally:
        run.terminate()
        await run.ended()
        await relay.close()


async def _new_games(api: Api, seen: list[int]) -> list[Any]:
    """The oldest first. Nobody else plays in this hall."""
    answer = await asyncio.to_thread(api.get, "/api/games", limit=200)
    return [game for game in reversed(answer["games"]) if game["game"] not in seen]


def _result_of(game: Any, name: str) -> Result:
    """What a stored game's `end` event told that player."""
    table = Table(game["game"], game["kind"], game["players"].index(name), game["players"], {})
    ending = Ending(winners=game["winners"], places=game["places"], void=game["places"] is None)
    return Result.from_event(table, {**game, "result": result_for(ending, table.seat)})


def _check(ending: Exit) -> None:
    if ending.status or ending.broken_limit or ending.cannot_run:
        raise ClientError(f"the program {ending}")
