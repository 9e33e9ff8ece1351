"""Checks what an organiser asks for."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from pydantic import ValidationError

from gamehall_competitions.formats import FORMATS, TABLE_FORMATS
from gamehall_competitions.formats.format import Format
from gamehall_competitions.match.schedule import check_match
from gamehall_competitions.rules import RULES, Rules
from gamehall_proto.errors import HallError
from gamehall_proto.names import check_name, key_of
from gamehall_proto.seats import why_not_seats
from gamehall_proto.tournament import MAX_GAMES, MAX_GAMES_PER_PAIRING, Spec
from gamehall_proto.validation import explain

_T = TypeVar("_T")


def read_spec(fields: object, seats_of: Callable[[str], range]) -> Spec:
    """`seats_of` gives the numbers of seats that a game allows. Raises `HallError`, which names the first fault."""
    try:
        spec = Spec.model_validate(fields)
    except ValidationError as error:
        raise HallError("bad_request", explain(error)) from None
    _fit_seats(spec, seats_of(spec.game))
    format_, rules = format_of(spec), rules_of(spec)
    if spec.has_tables and not rules.suits_tables:
        raise HallError("bad_request", f"the {spec.rules} rules are for games of two seats, not {spec.seats}")
    if spec.rounds and not format_.takes_rounds:
        raise HallError("bad_request", f"a {spec.format} takes no number of rounds: its field decides that")
    if spec.extra_defaults and not rules.has_default_players:
        raise HallError("bad_request", f"the {spec.rules} rules have no default players")
    _check_roster(spec.roster)
    if spec.match:
        check_match(spec, spec.match)
    return spec


def format_of(spec: Spec) -> type[Format]:
    for_two = _chosen("format", spec.format, FORMATS)
    if spec.has_tables and spec.format not in TABLE_FORMATS:
        formats = ", ".join(TABLE_FORMATS)
        raise HallError(
            "bad_request", f"a {spec.format} is for games of two seats; for {spec.seats}, use one of {formats}"
        )
    return TABLE_FORMATS[spec.format] if spec.has_tables else for_two


def rules_of(spec: Spec) -> Rules:
    return _chosen("rules", spec.rules, RULES)


def plan(spec: Spec, entrants: int) -> tuple[int, int]:
    """The slots and the rounds that so many entrants need. Raises `HallError` if that cannot be played."""
    format_, slots = format_of(spec), rules_of(spec).slots(spec, entrants)
    if (entrants if spec.has_tables else slots) < 2:
        raise HallError("bad_request", "a tournament needs at least 2 entrants")
    rounds = format_.rounds(spec, entrants if format_.plans_by_entrants else slots)
    if (games := format_.pairings(spec, rounds, slots) * spec.games_per_pairing) > MAX_GAMES:
        raise HallError("too_large", f"that is {games} games, and a tournament has at most {MAX_GAMES}")
    return slots, rounds


def _fit_seats(spec: Spec, allowed: range) -> None:
    """Fill in the number of seats, and make a table's games whole rotations."""
    if allowed[-1] < 2:
        raise HallError("bad_request", f"{spec.game} is a game for one")
    if "seats" not in spec.model_fields_set:
        spec.seats = max(2, allowed[0])
    if objection := why_not_seats(spec.game, allowed, spec.seats):
        raise HallError("bad_request", f"seats: {objection}")
    if spec.has_tables:
        spec.games_per_pairing += -spec.games_per_pairing % spec.seats
        if spec.games_per_pairing > MAX_GAMES_PER_PAIRING:
            most = MAX_GAMES_PER_PAIRING - MAX_GAMES_PER_PAIRING % spec.seats
            raise HallError("bad_request", f"games_per_pairing: a table of {spec.seats} plays at most {most}")


def _chosen(field: str, name: str, choices: Mapping[str, _T]) -> _T:
    if name not in choices:
        raise HallError("bad_request", f"{field}: {name!a} is not one of {', '.join(choices)}")
    return choices[name]


def _check_roster(roster: list[str]) -> None:
    """It is no part of the model, so that a stored tournament loads even if the rules for names have changed."""
    seen = set()
    for name in roster:
        try:
            key = key_of(check_name(name))
        except HallError as error:
            raise HallError("bad_request", f"{name[:40]!r}: {error}") from None
        if key in seen:
            raise HallError("bad_request", f"{name} is on the roster twice")
        seen.add(key)
