"""Built-in players that repeat themselves: the same seed and the same moves against them give the same game."""

from collections.abc import AsyncIterator
from functools import partial
from itertools import count
from typing import Any, Final

from gamehall_clients.players.catalog import built_in
from gamehall_clients.players.chance import rng
from gamehall_clients.sdk.bots import Bot, Decide, PerGame, Table, Turn, per_game
from gamehall_clients.sdk.notes import Noted

_BLUE_DEPTH: Final = 3
"""A search that stops at a deadline gets further on one run than on another, so this one stops at a depth."""
_NO_DEADLINE_S: Final = 3600


def seeded(game: str, strategy: str, seed: int) -> Bot:
    bot = built_in(game, strategy)
    if strategy.startswith("blue"):
        return partial(_search, strategy.partition("-")[2] or None, seed)
    if isinstance(bot, PerGame):
        return bot  # The battle's bot leaves nothing to chance.
    return per_game(partial(_sit, bot, seed))


async def _sit(decide: Decide, seed: int, _: Table) -> AsyncIterator[Decide]:
    turns = count()

    async def decide_alike(turn: Turn) -> Any:
        """On the loop and not in a thread, so that no other game draws between the seeding and the choice."""
        rng.seed(f"{seed} {next(turns)}")
        return decide(turn)

    yield decide_alike


def _search(personality: str | None, seed: int, turn: Turn) -> Noted:
    import chess  # Only chess needs these.

    from gamehall_clients.blue.player import Blue

    board = chess.Board(turn.options["fen"], chess960=bool(turn.options.get("chess960")))
    for move in turn.view["moves"].split():
        board.push_uci(move)
    return Blue(personality, seed).answer(board, _NO_DEADLINE_S, max_depth=_BLUE_DEPTH)
