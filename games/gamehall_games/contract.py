"""What the hall relies on in a game. The conformance check and the referee hold games to the same terms."""

from collections.abc import Collection
from numbers import Real
from typing import Final

from pydantic_core import PydanticSerializationError, to_json

from gamehall_games.game import Game, Json, Outcome
from gamehall_games.scores import plain_scores
from gamehall_proto.places import places_by

MAX_ACTIONS: Final = 20_000
"""In one game, by all seats together."""
MAX_REAL_TIME_S: Final = 2 * 3600
"""The limit of a real-time game instead. Its players decide how many actions it has, within the gateway's rate."""
MAX_JOURNAL_BYTES: Final = 8 << 20
MAX_VIEW_BYTES: Final = 256 << 10
"""For a view, and for a list of legal actions."""
MAX_REASON_CHARACTERS: Final = 64


class GameFault(Exception):
    """A game's code has broken its contract with the hall."""


def check_opening(game: Game) -> None:
    if game.outcome is not None:
        raise GameFault("the game has an outcome before anybody has acted")
    check_state(game, ())


def check_state(game: Game, gone: Collection[int]) -> None:
    """Check what a game has set. `gone` holds the seats that have forfeited."""
    if game.outcome is None:
        _check_seats("to_act", game.to_act, game.seats)
        if not game.to_act:
            raise GameFault("to_act is empty, but the game has no outcome")
        if any(seat in gone for seat in game.to_act):
            raise GameFault("to_act holds a seat that has forfeited")
        return
    if not isinstance(game.outcome, Outcome):
        raise GameFault("outcome must be an Outcome or None")
    winners, reason, scores = game.outcome
    if scores is not None:  # First, because `by_score` makes wrong winners of a wrong number of scores.
        _check_scores(scores, game.seats)
    _check_seats("winners", winners, game.seats)
    if not (isinstance(reason, str) and reason.isprintable() and 0 < len(reason) <= MAX_REASON_CHARACTERS):
        raise GameFault(f"an outcome's reason is 1 to {MAX_REASON_CHARACTERS} printable characters")
    if scores is not None:
        best = {seat for seat, place in enumerate(places_by([float(score) for score in scores])) if place == 1}
        if set(winners) != best and (winners or len(best) == 1 < game.seats):
            raise GameFault(f"the winners must be the seats with the best score, {sorted(best)}, and are {winners}")


def takes_draw_offers(game: Game) -> bool:
    """A plug-in's flag may be any value, which compiled code would refuse."""
    return bool(game.draw_offers) and game.seats == 2


def encode_checked(what: str, value: Json) -> bytes:
    """The value as JSON, if it is JSON and small enough to send."""
    try:
        encoded = to_json(value, inf_nan_mode="null")
    except PydanticSerializationError as error:
        raise GameFault(f"{what} is not JSON: {error}") from None
    check_size(what, encoded)
    return encoded


def check_size(what: str, encoded: bytes) -> None:
    if len(encoded) > MAX_VIEW_BYTES:
        raise GameFault(f"{what} is larger than {MAX_VIEW_BYTES} bytes")


def _check_scores(scores: object, seats: int) -> None:
    if not (isinstance(scores, tuple | list) and len(scores) == seats):
        raise GameFault(f"scores must list a number for each of the {seats} seats, and is {scores!r:.80}")
    for seat, score in enumerate(scores):
        if isinstance(score, Real) and not isinstance(score, int | float):
            raise GameFault(
                f"the score of seat {seat} has the type {type(score).__name__}: Outcome.by_score converts it"
            )
    try:
        plain_scores(scores)
    except ValueError as error:
        raise GameFault(str(error)) from None


def _check_seats(what: str, chosen: object, seats: int) -> None:
    if not (
        isinstance(chosen, tuple | list)
        and all(type(seat) is int and 0 <= seat < seats for seat in chosen)
        and len(set(chosen)) == len(chosen)
    ):
        raise GameFault(f"{what} must list distinct seats from 0 to {seats - 1}, and is {chosen!r:.80}")
