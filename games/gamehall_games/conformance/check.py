"""Plays seeded random games at every number of seats, and raises `GameFault` at the first fault."""

import hashlib
from typing import Final, NamedTuple

from gamehall_games.appearance import appearance_warnings
from gamehall_games.conformance.blame import blaming
from gamehall_games.conformance.leaks import LeakSearch
from gamehall_games.conformance.random_game import RandomGame
from gamehall_games.conformance.real_time import try_real_time
from gamehall_games.conformance.turns import try_turns
from gamehall_games.contract import GameFault
from gamehall_games.game import Dice, Game, Options
from gamehall_games.renderer import read_renderer

GAMES: Final = 10


class Report(NamedTuple):
    digest: str
    """Of all that was seen in play."""
    leaks: str
    """Says in words how far the check could look for leaks."""
    warnings: list[str]
    """Why the site will use a default in place of the game's title, summary, emblem or colours."""


def check_game(rules: type[Game], options: Options | None = None, games: int = GAMES) -> str:
    """Check the rules at every number of seats. Returns a digest of all that was seen in play."""
    return report_on(rules, options, games).digest


def report_on(rules: type[Game], options: Options | None = None, games: int = GAMES) -> Report:
    read_renderer(rules)
    with blaming("the options"):
        options = options or rules.options_type()
        if rules.options_type.model_validate_json(options.model_dump_json()) != options:
            raise GameFault("they change when written as JSON and read back")
    digest, seeds, leaks = hashlib.sha256(), Dice(0), LeakSearch(rules)
    experiment = try_real_time if rules.tick_ms else try_turns
    for seats in range(rules.min_seats, rules.max_seats + 1):
        for _ in range(games):
            seed = seeds.below(1 << 30) << 34 | seeds.below(1 << 30)
            with blaming(f"{seats} seats, seed {seed}"):
                played = RandomGame(rules, seats, options, seed)
                digest.update(b"".join([*played.fingerprints, *played.changes, experiment(played, leaks)]))
    return Report(digest.hexdigest(), leaks.describe(), appearance_warnings(rules))
