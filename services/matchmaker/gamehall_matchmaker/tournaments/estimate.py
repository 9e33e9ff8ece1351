"""The longest that a tournament can take, if it is never paused and no game is played again."""

import math
from typing import Final

from gamehall_games.contract import MAX_ACTIONS, MAX_REAL_TIME_S
from gamehall_games.game import Game, Options
from gamehall_matchmaker.tournaments.director import LAST_WORD_S
from gamehall_matchmaker.tournaments.tournament import PLAY_OFF_GAMES, plan
from gamehall_proto.tournament import Estimate, Spec

SHORT_GAME_MOVES: Final = 200
"""Rules may allow thousands of moves that nobody makes, so there is a second figure for games of this length."""


def estimate(spec: Spec, rules: type[Game], options: Options) -> Estimate:
    _, rounds = plan(spec, spec.size or len(spec.roster))
    is_strict = spec.rules == "strict"
    games = rounds * (spec.games_per_pairing + PLAY_OFF_GAMES * (spec.format == "cup" and not is_strict))
    waits_s = games * max(spec.absent_wait_s, spec.busy_wait_s) + LAST_WORD_S * is_strict
    length = rules.longest(options) or math.inf
    if rules.tick_ms:
        game_s = short_game_s = min(length * rules.tick_ms / 1000, MAX_REAL_TIME_S)
    else:
        game_s, short_game_s = (_thinking_s(options, min(length, most)) for most in (MAX_ACTIONS, SHORT_GAME_MOVES))
    return Estimate(
        rounds=rounds,
        games_in_a_row=games,
        waits_s=waits_s,
        play_s=games * game_s if game_s < math.inf else None,
        short_play_s=games * short_game_s if short_game_s < game_s else None,
        short_game_moves=SHORT_GAME_MOVES,
    )


def _thinking_s(options: Options, moves: float) -> float:
    move_s = (options.move_timeout_s or math.inf) + options.max_extensions * options.extension_s
    return min(moves * move_s, 2 * (options.clock_s or math.inf) + moves * options.increment_s)
