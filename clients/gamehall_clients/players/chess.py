"""Players of chess. A house in which nobody plays Blue never imports it."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from pkgutil import resolve_name

from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Decide, Table, Turn, per_game


def play_randomly(turn: Turn) -> str:
    if turn.legal:
        return str(rng.choice(turn.legal))
    import chess  # Only the text protocol leaves the legal moves to the player.

    return rng.choice(list(chess.Board(turn.view["board"]).legal_moves)).uci()


async def _blue(personality: str | None, _: Table) -> AsyncIterator[Decide]:
    new_player = await asyncio.to_thread(resolve_name, "gamehall_clients.blue.bot:new_player")
    yield new_player(personality)


blue = per_game(partial(_blue, None))
aggressive = per_game(partial(_blue, "aggressive"))
balanced = per_game(partial(_blue, "balanced"))
defensive = per_game(partial(_blue, "defensive"))
