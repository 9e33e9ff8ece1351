"""Takes the seats of one game through their start-up and the game."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Final

from gamehall_clients.programs.sharing import start_in_turn
from gamehall_clients.runner.fairness.unfair import Unfair
from gamehall_clients.runner.hall import JsonPort
from gamehall_clients.runner.held_job import HeldJob
from gamehall_clients.runner.seats.seat import Seat
from gamehall_clients.runner.seats.turns import MAKE_UP_S
from gamehall_proto.arena.jobs import Played

_BEGIN_S: Final = 60
"""Besides the time for start-up. The hall may be waiting for a house player.

A match's game has no such limit, since the hall holds it back while the match has enough games under way.
"""
_LAST_NEWS_S: Final = 10 + MAKE_UP_S
"""The hall may tell the runner of a game's end before it tells a seat."""


async def play_game(held: HeldJob, seats: Sequence[Seat], port: JsonPort, *, shares_core: bool) -> None:
    """Until every seat is done with its program."""
    async with AsyncExitStack() as stack:
        for seat in seats:
            await stack.enter_async_context(seat)
        # Programs that are not pinned share no core, and so start together.
        seated = [(seat, -1 - seat.number if seat.core.number is None else seat.core.number) for seat in seats]
        await start_in_turn(seated, lambda seat, _: seat.get_ready(port, shares_core=shares_core))
        if not any(seat.is_absent for seat in seats):
            await _until_played(held, seats, port)


def played_by(seats: Sequence[Seat]) -> Played:
    return Played(runs=[seat.report for seat in seats], absent=[seat.number for seat in seats if seat.is_absent])


async def _until_played(held: HeldJob, seats: Sequence[Seat], port: JsonPort) -> None:
    playing = {asyncio.create_task(seat.play(port)) for seat in seats}
    tasks = {*playing, asyncio.create_task(_keep_time(held))}
    try:
        while playing and not any(seat.is_absent for seat in seats):
            done, tasks = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            playing -= done
            await asyncio.gather(*done)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_time(held: HeldJob) -> None:
    """Raises `Unfair` if the game does not begin, or if the seats are still playing well after its end."""
    try:
        async with asyncio.timeout(None if held.job.match else _BEGIN_S + held.job.limits.start_up_s):
            await held.until_begun()
    except TimeoutError:
        raise Unfair("the programs were ready, but the hall did not start their game") from None
    await held.until_over()
    await asyncio.sleep(_LAST_NEWS_S)
    raise Unfair("a seat was not told that its game had ended")
