"""Players of Battle."""

from collections.abc import AsyncIterator
from typing import Any

from gamehall_clients.battle import Planner, click_randomly
from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Decide, Table, Turn, per_game


def play_randomly(turn: Turn) -> list[Any]:
    return click_randomly(rng, turn.seat, turn.view)


@per_game
async def play_to_win(_: Table) -> AsyncIterator[Decide]:
    planner = Planner()

    async def decide(turn: Turn) -> list[Any]:
        """A plan is too brief to be worth a thread."""
        return planner(turn.seat, turn.view)

    yield decide
