"""Makes the class of one OpenSpiel game, or says why it cannot be hosted."""

import tomllib
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, Final

import pyspiel

from gamehall_games.appearance import MAX_SUMMARY_CHARACTERS, first_sentence
from gamehall_games.contract import GameFault
from gamehall_games.openspiel.adapter import HIDDEN, MOST_ACTIONS, Adapter, load
from gamehall_games.openspiel.parameters import SEATS, Parameters
from gamehall_proto.seats import MAX_SEATS

LISTED: Final[dict[str, dict[str, Any]]] = tomllib.loads((files(__package__) / "games.toml").read_text("utf-8"))
KINDS: Final[dict[str, Any]] = {kind.short_name: kind for kind in pyspiel.registered_games()}

_RULES: Final = """{title}, from OpenSpiel. {about}

The view is text: what OpenSpiel calls the seat's {view}. An action is one of the strings in the list
of legal actions. The scores are OpenSpiel's returns, and a higher score is better."""


@cache
def rules_of(name: str) -> type[Adapter]:
    if name not in KINDS:
        [nearest] = get_close_matches(name[:100], [each for each in KINDS if not refusal(each)], n=1, cutoff=0)
        raise GameFault(f"OpenSpiel has no such game; did you mean openspiel.{nearest}?")
    if reason := refusal(name):
        raise GameFault(reason)
    kind, listed = KINDS[name], LISTED[name]
    parameters = Parameters(name, kind.parameter_specification, listed)
    least, most = listed.get("seats") or _seats(kind)
    options_type = parameters.options_type(has_tables=least < most)
    usual = [load(name, *parameters.values(seats, options_type()).items()) for seats in range(least, most + 1)]
    view = listed.get("view", "observation" if kind.provides_observation_string else "information state")
    is_simultaneous = kind.dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
    attributes = {
        "__doc__": _RULES.format(title=kind.long_name, about=listed["about"], view=view),
        "__slots__": (),
        "title": listed.get("title", kind.long_name),
        "summary": _summary(listed["about"]),
        "rules_version": listed.get("rules_version", 1),
        "min_seats": least,
        "max_seats": most,
        "seat_names": listed.get("seat_names") or [f"Player {seat}" for seat in range(most)],
        "options_type": options_type,
        "hides_nothing": kind.information != HIDDEN and not is_simultaneous,
        "redeals": listed.get("redeals", False),
        "parameters": parameters,
        "shows_information_state": view != "observation",
        "most_actions": listed.get("most_actions", MOST_ACTIONS),
        "usual_length": max(game.max_game_length() for game in usual) * (most if is_simultaneous else 1),
    }
    return type(name, (Adapter,), attributes)


def refusal(name: str) -> str:
    """Why one of OpenSpiel's games cannot be hosted. Empty if it can."""
    kind = KINDS[name]
    if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, which has a population instead of players"
    if kind.max_num_players < 2:
        return "it is a game for one player"
    if not kind.default_loadable:
        return "it is not a game by itself, but is made from another game or from a file"
    if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so it could not be replayed or moved to another referee"
    return str(LISTED[name].get("refused", "")) if name in LISTED else "it has not been checked for leaks"


def _summary(about: str) -> str:
    """What is said of the rules, without what is said of the view."""
    rules = about.partition(" The view ")[0].replace("`", "")
    return rules if len(rules) <= MAX_SUMMARY_CHARACTERS else first_sentence(rules)


def _seats(kind: Any) -> tuple[int, int]:
    least = max(2, kind.min_num_players)
    return least, min(kind.max_num_players, MAX_SEATS) if SEATS in kind.parameter_specification else least
