"""The longest that a tournament can take, if it is never paused and no game is played again."""

import math
from collections.abc import Callable
from typing import Final

from gamehall_competitions.spec import format_of, plan, rules_of
from gamehall_proto.tournament import Estimate, Spec

SHORT_GAME_MOVES: Final = 200
"""Rules may allow thousands of moves that nobody makes, so there is a second figure for games of this length."""
LAST_WORD_S: Final = 90
"""A player can still cheat after its last game, so where that counts, the end waits this long for it to be free."""


def estimate(spec: Spec, longest_game_s: Callable[[float], float]) -> Estimate:
    """`longest_game_s` says how long a game of at most so many moves can last. Either may be infinite."""
    (_, rounds), rules = plan(spec, spec.size or len(spec.roster)), rules_of(spec)
    games = rounds * (spec.games_per_pairing + rules.play_off_games * format_of(spec).has_play_offs)
    game_s, short_game_s = longest_game_s(math.inf), longest_game_s(SHORT_GAME_MOVES)
    return Estimate(
        rounds=rounds,
        games_in_a_row=games,
        waits_s=games * max(spec.absent_wait_s, spec.busy_wait_s) + LAST_WORD_S * rules.has_cheaters,
        play_s=games * game_s if game_s < math.inf else None,
        short_play_s=games * short_game_s if short_game_s < game_s else None,
        short_game_moves=SHORT_GAME_MOVES,
    )


def with_few_at_once(unlimited: Estimate, spec: Spec, concurrency: int) -> Estimate:
    """The estimate if at most so many games are played at once, and not a whole round."""
    slots, rounds = plan(spec, spec.size or len(spec.roster))
    pairings_in_a_row = (format_of(spec).pairings(spec, rounds, slots) + rounds * (concurrency - 1)) // concurrency
    factor = max(1, pairings_in_a_row / rounds)
    times = {"play_s": unlimited.play_s, "waits_s": unlimited.waits_s, "short_play_s": unlimited.short_play_s}
    longer = {name: seconds and seconds * factor for name, seconds in times.items()}
    return unlimited.model_copy(update={**longer, "games_in_a_row": round(unlimited.games_in_a_row * factor)})
