"""Checks what an organiser asks of a new arena, and fills in what must never change afterwards."""

from datetime import UTC, datetime
from typing import Final

from pydantic_core import from_json

from gamehall_games.game import Options
from gamehall_matchmaker.arenas.allowances import in_words
from gamehall_matchmaker.games.catalog import Catalog
from gamehall_proto.arena.spec import ArenaSpec
from gamehall_proto.errors import HallError
from gamehall_proto.seats import why_not_seats

MOVE_TIMEOUT_S: Final = 10
"""Where neither the game, the hall nor the organiser has chosen a time limit. A program that hangs holds a slot."""


def frozen_spec(asked: ArenaSpec, catalog: Catalog, usual: dict[str, object], now: datetime) -> ArenaSpec:
    """`usual` are the options that the hall's settings give its game."""
    allowed = catalog.seats_of(asked.game)
    seats = asked.seats or max(2, allowed.start)
    if objection := why_not_seats(asked.game, allowed, seats):
        raise HallError("bad_request", f"seats: {objection}")
    options = from_json(catalog.terms(asked.game, asked.options).options)
    is_chosen = "move_timeout_s" in usual | asked.options or options["move_timeout_s"] != Options().move_timeout_s
    if not (catalog.rules[asked.game].tick_ms or options["clock_s"] or (options["move_timeout_s"] and is_chosen)):
        options = from_json(catalog.terms(asked.game, options | {"move_timeout_s": MOVE_TIMEOUT_S}).options)
    deadline = asked.deadline and in_future(asked.deadline, now, "the deadline")
    return asked.model_copy(update={"seats": seats, "options": options, "deadline": deadline})


def in_future(time: datetime, now: datetime, what: str) -> datetime:
    """The same time in UTC."""
    try:
        time = time.astimezone(UTC)
    except OverflowError:
        raise HallError("bad_request", f"{what} is outside the calendar") from None
    if time <= now:
        raise HallError("bad_request", f"{what} is in the past: by the hall's clock it is {in_words(now)}")
    return time
