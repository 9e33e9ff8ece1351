"""Helpers for the tests of OpenSpiel's games."""

from gamehall_games.catalog import load_game
from gamehall_games.game import Dice
from gamehall_games.openspiel.rules import KINDS, refusal

HOSTED = sorted(name for name in KINDS if not refusal(name))


def start(name, seats=None, seed=1, **options):
    rules = load_game(f"openspiel.{name}")
    return rules(seats or rules.min_seats, rules.options_type(**options), seed)


def views(game):
    return [game.view(viewer) for viewer in (None, *range(game.seats))]


def play(game, most_actions):
    """Random actions. Returns all that anybody was shown."""
    dice, shown = Dice(1), [views(game)]
    while game.outcome is None and len(shown) <= most_actions:
        seat = game.to_act[0]
        legal = game.legal_actions(seat)
        game.apply(seat, legal[dice.below(len(legal))])
        shown.append([seat, legal, views(game), game.outcome])
    return shown
